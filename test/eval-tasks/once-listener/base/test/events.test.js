import assert from 'node:assert/strict';
import test from 'node:test';
import { Emitter } from '../src/events.js';

function setUp() {
  const heard = [];
  return { emitter: new Emitter(), heard, hear: (...values) => heard.push(...values) };
}

test('calls a listener until it is removed', () => {
  const { emitter, heard, hear } = setUp();
  const remove = emitter.on('saved', hear);
  emitter.emit('saved', 1);
  remove();
  emitter.emit('saved', 2);
  assert.deepEqual(heard, [1]);
});
