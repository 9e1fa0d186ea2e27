import assert from 'node:assert/strict';
import test from 'node:test';
import { createLoader } from '../src/loader.js';

test('fetches a key once', async () => {
  let calls = 0;
  const load = createLoader(async () => ++calls);
  assert.deepEqual([await load('a'), await load('a'), await load('b')], [1, 1, 2]);
});
test('passes a failure on', () =>
  assert.rejects(createLoader(() => Promise.reject(new Error('down')))('a'), /down/));
