import assert from 'node:assert/strict';
import test from 'node:test';
import { Cache } from '../src/cache.js';

function filled(first = 1) {
  const cache = new Cache(2);
  cache.set('a', first);
  cache.set('b', 2);
  return cache;
}

function afterAdding(cache) {
  cache.set('c', 3);
  return ['a', 'b', 'c'].filter((key) => cache.has(key));
}

test('returns what was stored', () => assert.equal(filled().get('b'), 2));
test('keeps to its capacity', () => assert.deepEqual(afterAdding(filled()), ['b', 'c']));
