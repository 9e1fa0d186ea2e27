import assert from 'node:assert/strict';
import test from 'node:test';
import { createLoader } from '../src/loader.js';

test('callers share a fetch', async () => {
  let calls = 0;
  const load = createLoader(async () => ++calls);
  assert.deepEqual(await Promise.all([load('a'), load('a'), load('b')]), [1, 1, 2]);
});
test('a shared failure is tried again', async () => {
  let calls = 0;
  const load = createLoader(async () => {
    if (++calls === 1) throw new Error('down');
    return 'up';
  });
  const settled = await Promise.allSettled([load('a'), load('a')]);
  assert.deepEqual(
    settled.map(({ status }) => status),
    ['rejected', 'rejected'],
  );
  assert.equal(await load('a'), 'up');
});
