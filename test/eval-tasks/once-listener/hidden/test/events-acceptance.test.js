import assert from 'node:assert/strict';
import test from 'node:test';
import { Emitter } from '../src/events.js';

function setUp() {
  const heard = [];
  return { emitter: new Emitter(), heard, hear: (...values) => heard.push(...values) };
}

test('hears one event with all its values', () => {
  const { emitter, heard, hear } = setUp();
  emitter.once('saved', hear);
  emitter.emit('saved', 1, 2);
  emitter.emit('saved', 3);
  assert.deepEqual(heard, [1, 2]);
});
test('can be removed first', () => {
  const { emitter, heard, hear } = setUp();
  emitter.once('saved', hear)();
  emitter.emit('saved', 1);
  assert.deepEqual(heard, []);
});
test('the next listener is not skipped', () => {
  const { emitter, heard, hear } = setUp();
  emitter.once('saved', () => hear('once'));
  emitter.on('saved', hear);
  emitter.emit('saved', 1);
  assert.deepEqual(heard, ['once', 1]);
});
test('an event from inside the listener is not heard', () => {
  const { emitter, heard, hear } = setUp();
  emitter.once('saved', (value) => {
    hear(value);
    if (value === 1) emitter.emit('saved', 2);
  });
  emitter.emit('saved', 1);
  assert.deepEqual(heard, [1]);
});
