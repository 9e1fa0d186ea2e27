import assert from 'node:assert/strict';
import test from 'node:test';
import { compareVersions, newest } from '../src/versions.js';

test('numbers are not text', () => assert.equal(newest(['1.10.0', '1.9.0']), '1.10.0'));
test('build metadata is ignored', () => assert.equal(compareVersions('1.0.0+a-1', '1.0.0+b'), 0));
test('pre-releases', () => {
  const ordered = [
    '3.1.0-7',
    '3.1.0-beta',
    '3.1.0-beta.2',
    '3.1.0-beta.11',
    '3.1.0-beta.x',
    '3.1.0-rc-a',
    '3.1.0-rc-b',
    '3.1.0',
  ];
  for (const [index, version] of ordered.slice(1).entries()) {
    assert.deepEqual(
      [compareVersions(ordered[index], version), compareVersions(version, ordered[index])],
      [-1, 1],
      version,
    );
  }
});
