import assert from 'node:assert/strict';
import test from 'node:test';
import { toCsv } from '../src/csv.js';

const line = (name) => toCsv(['name'], [{ name }]).slice('name\r\n'.length, -2);

test('a comma', () => assert.equal(line('Smith, Jo'), '"Smith, Jo"'));
test('quotes are doubled', () => assert.equal(line('Jo "JJ" Smith'), '"Jo ""JJ"" Smith"'));
test('line breaks', () => assert.deepEqual([line('a\nb'), line('a\rb')], ['"a\nb"', '"a\rb"']));
test('a header is a field too', () => assert.equal(toCsv(['city, state'], []), '"city, state"\r\n'));
