import assert from 'node:assert/strict';
import test from 'node:test';
import { withDefaults } from '../src/config.js';

const defaults = () => ({
  server: { host: 'localhost', tls: { on: false, ciphers: ['a', 'b'] } },
  since: new Date(0),
});

test('merges at depth', () =>
  assert.deepEqual(withDefaults(defaults(), { server: { tls: { on: true } } }).server, {
    host: 'localhost',
    tls: { on: true, ciphers: ['a', 'b'] },
  }));
test('an array replaces', () =>
  assert.deepEqual(withDefaults(defaults(), { server: { tls: { ciphers: ['c'] } } }).server.tls.ciphers, [
    'c',
  ]));
test('null replaces', () => assert.equal(withDefaults(defaults(), { server: null }).server, null));
test('a date replaces', () =>
  assert.deepEqual(withDefaults(defaults(), { since: new Date(5) }).since, new Date(5)));
test('the arguments stay as they were', () => {
  const given = [defaults(), { server: { port: 80 } }];
  withDefaults(...given);
  assert.deepEqual(given, [defaults(), { server: { port: 80 } }]);
});
