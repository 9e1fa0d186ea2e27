import assert from 'node:assert/strict';
import { test } from 'node:test';
import { percentOff } from '../src/codes.js';

test('finds a code however it is typed', () => {
  assert.equal(percentOff(' spring10 '), 10);
});
