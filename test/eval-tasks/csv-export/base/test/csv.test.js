import assert from 'node:assert/strict';
import test from 'node:test';
import { toCsv } from '../src/csv.js';

test('plain fields', () =>
  assert.equal(toCsv(['id', 'name'], [{ id: 0, name: 'Jo' }]), 'id,name\r\n0,Jo\r\n'));
test('a missing field is empty', () => assert.equal(toCsv(['id', 'name'], [{ id: 1 }]), 'id,name\r\n1,\r\n'));
