import assert from 'node:assert/strict';
import test from 'node:test';
import { paginate } from '../src/pages.js';

test('a full page', () =>
  assert.deepEqual(paginate([1, 2, 3, 4], 2, 2), { page: 2, pages: 2, items: [3, 4] }));
test('before the first page', () => assert.equal(paginate([1, 2, 3, 4], 0, 2).page, 1));
