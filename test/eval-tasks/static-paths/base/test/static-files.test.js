import assert from 'node:assert/strict';
import test from 'node:test';
import { fileFor } from '../src/static-files.js';

test('a nested file', () =>
  assert.equal(fileFor('/srv/public', '/css/site.css'), '/srv/public/css/site.css'));
test('an escaped name', () => assert.equal(fileFor('/srv/public', '/a%20b.txt'), '/srv/public/a b.txt'));
