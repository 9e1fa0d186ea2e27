import assert from 'node:assert/strict';
import test from 'node:test';
import { withDefaults } from '../src/config.js';

test('an override wins', () =>
  assert.deepEqual(withDefaults({ debug: true, retries: 3 }, { debug: false }), {
    debug: false,
    retries: 3,
  }));
test('no overrides', () => assert.deepEqual(withDefaults({ retries: 3 }), { retries: 3 }));
