import assert from 'node:assert/strict';
import test from 'node:test';
import { addMonths } from '../src/billing.js';
import { billingDates } from '../src/schedule.js';

test('adds months across a new year', () => assert.equal(addMonths('2025-11-15', 3), '2026-02-15'));
test('bills monthly', () => assert.deepEqual(billingDates('2025-01-10', 2), ['2025-02-10', '2025-03-10']));
