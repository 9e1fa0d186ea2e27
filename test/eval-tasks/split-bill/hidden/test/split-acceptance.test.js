import assert from 'node:assert/strict';
import test from 'node:test';
import { splitBill } from '../src/split.js';

test('one cent over', () => assert.deepEqual(splitBill(100, 3), [34, 33, 33]));
test('several cents over', () => assert.deepEqual(splitBill(103, 4), [26, 26, 26, 25]));
test('a refund', () => assert.deepEqual(splitBill(-101, 3), [-34, -34, -33]));
test('fewer cents than people', () => assert.deepEqual(splitBill(2, 3), [1, 1, 0]));
