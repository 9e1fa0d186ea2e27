import assert from 'node:assert/strict';
import test from 'node:test';
import { billingDates } from '../src/schedule.js';

test('a short month', () => assert.deepEqual(billingDates('2025-01-31', 1), ['2025-02-28']));
test('a leap year', () => assert.deepEqual(billingDates('2024-01-30', 1), ['2024-02-29']));
test('the starting day comes back', () =>
  assert.deepEqual(billingDates('2025-01-31', 3), ['2025-02-28', '2025-03-31', '2025-04-30']));
