import { expect, it } from 'vitest';
import { folderWith, runCheck, summary } from '../support/checks';
import { withNode22, withPackages } from './support/toolchains';

it.each(['ava', 'ava5'])('reports each test of %s, and narrows to the files asked for', async (version) => {
  const root = folderWith({
    'package.json': '{ "type": "module", "ava": { "failFast": true } }',
    'test/a.js': `import test from 'ava';
      test.serial('no', (t) => t.is(1, 2));
      test('ok', (t) => t.pass());
      test('throws', () => null.x);
      test.failing('known', (t) => t.fail());
      test.todo('later');`,
    'test/b.js': `import test from 'ava';\nimport './absent.js';`,
    'test/c.js': `throw new Error('left out');`,
  });
  withPackages(version)(root);
  const result = await runCheck(root, 'node_modules/.bin/ava', { only: ['test/a.js', 'test/b.js'] });
  expect(result).toMatchObject({ runner: 'ava', narrowed: true, fault: null });
  expect([...new Set(summary(result))]).toEqual([
    'test/a.js > known: skipped',
    'test/a.js > later: skipped',
    'test/a.js > no: assertion',
    'test/a.js > ok: passed',
    'test/a.js > throws: error',
    'test/b.js: load',
  ]);
});

it('reports each test of Playwright', async () => {
  const root = folderWith({
    'playwright.config.js': `module.exports = { workers: 1, projects: [{ name: 'api' }] };`,
    'a.spec.js': `const { expect, test } = require('@playwright/test');
      test.describe('s', () => {
        test('ok', () => {});
        test.fixme('later', () => {});
        test('no', () => expect(1).toBe(2));
      });`,
  });
  withPackages('playwright')(root);
  const result = await runCheck(root, 'node_modules/.bin/playwright test');
  expect(result).toMatchObject({ runner: 'playwright', fault: null });
  expect(summary(result)).toEqual([
    'a.spec.js > [api] > s > later: skipped',
    'a.spec.js > [api] > s > no: assertion',
    'a.spec.js > [api] > s > ok: passed',
  ]);
});

it("excuses a missed floor only in a partial run, and keeps its own reporter out of Node's count", async () => {
  const root = folderWith({
    'fee.js': 'exports.fee = () => {\n  return 1;\n};\n',
    'a.test.js': `require('node:test')('loads', () => require('./fee.js'));`,
    'b.test.js': `require('node:test')('runs', () => require('./fee.js').fee());`,
  });
  const env = withNode22();
  const command = 'node --test --experimental-test-coverage --test-coverage-lines=100';
  expect(await runCheck(root, command, { env })).toMatchObject({ exit_code: 0 });
  expect(await runCheck(root, `${command} a.test.js`, { env, testsOnly: true })).toMatchObject({
    exit_code: 1,
    floor_excused: true,
  });
  expect((await runCheck(root, `${command} a.test.js`, { env })).floor_excused).toBeUndefined();
});
