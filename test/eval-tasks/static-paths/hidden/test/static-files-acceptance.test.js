import assert from 'node:assert/strict';
import test from 'node:test';
import { fileFor } from '../src/static-files.js';

for (const outside of [
  '/../secrets.txt',
  '/%2e%2e/secrets.txt',
  '/css/../../secrets.txt',
  '/../public-old/a.txt',
  '/..',
]) {
  test(`refuses ${outside}`, () => assert.equal(fileFor('/srv/public', outside), null));
}
test('dots that stay inside', () =>
  assert.equal(fileFor('/srv/public', '/css/../a.txt'), '/srv/public/a.txt'));
test('dots in a name', () => assert.equal(fileFor('/srv/public', '/..a..txt'), '/srv/public/..a..txt'));
