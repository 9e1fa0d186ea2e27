import assert from 'node:assert/strict';
import test from 'node:test';
import { splitBill } from '../src/split.js';

test('an even split', () => assert.deepEqual(splitBill(90, 3), [30, 30, 30]));
test('nobody to pay', () => assert.throws(() => splitBill(90, 0), RangeError));
