import assert from 'node:assert/strict';
import test from 'node:test';
import { compareVersions, newest } from '../src/versions.js';

test('equal versions', () => assert.equal(compareVersions('1.2.3', '1.2.3'), 0));
test('the newest', () => assert.equal(newest(['1.2.3', '2.0.0', '1.4.0']), '2.0.0'));
