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

test('a get is a use', () => {
  const cache = filled();
  cache.get('a');
  assert.deepEqual(afterAdding(cache), ['a', 'c']);
});
test('a set is a use', () => {
  const cache = filled();
  cache.set('a', 9);
  assert.deepEqual(afterAdding(cache), ['a', 'c']);
});
test('a falsy value is used like any other', () => {
  const cache = filled(0);
  cache.get('a');
  assert.deepEqual(afterAdding(cache), ['a', 'c']);
});
test('a miss stores nothing', () => {
  const cache = filled();
  cache.get('z');
  assert.deepEqual([cache.has('z'), cache.has('a')], [false, true]);
});
