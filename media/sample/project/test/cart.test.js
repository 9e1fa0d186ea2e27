import assert from 'node:assert/strict';
import { test } from 'node:test';
import { subtotal, total } from '../src/cart.js';

test('adds up the items', () => {
  assert.equal(subtotal([{ price: 1250, count: 2 }]), 2500);
});

test('charges shipping on a small order', () => {
  assert.equal(total([{ price: 1250, count: 2 }]), 2995);
});

test('ships a large order for free', () => {
  assert.equal(total([{ price: 2500, count: 2 }]), 5000);
});

test('an empty cart costs nothing', () => {
  assert.equal(total([]), 0);
});
