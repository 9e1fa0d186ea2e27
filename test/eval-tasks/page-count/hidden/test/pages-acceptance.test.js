import assert from 'node:assert/strict';
import test from 'node:test';
import { paginate } from '../src/pages.js';

test('a last page that is not full', () =>
  assert.deepEqual(paginate([1, 2, 3, 4, 5], 3, 2), { page: 3, pages: 3, items: [5] }));
test('past the last page', () => assert.deepEqual(paginate([1, 2, 3, 4, 5], 9, 2).items, [5]));
test('an empty list', () => assert.deepEqual(paginate([], 1, 10), { page: 1, pages: 1, items: [] }));
