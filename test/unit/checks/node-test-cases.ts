import { expect, it } from 'vitest';
import { folderWith, manifest, runCheck, summary } from '../../support/checks';

const header = `const { test, describe, it, before } = require('node:test'); const assert = require('node:assert');\n`;

/** What must hold of node:test on every version of Node. */
export function nodeTestCases(environment: () => NodeJS.ProcessEnv) {
  const run = (files, command, options = {}) =>
    runCheck(folderWith(files), command, { environment: environment(), ...options });

  it('names each test, and never counts a skip or a todo as passed', async () => {
    const result = await run(
      {
        'test/a.test.js': `${header}describe('sum', () => {
          it('adds', () => {}); it('adds', () => {}); it('wrong', () => assert.equal(1, 2));
          it('throws', () => null.x); it.skip('later', () => {}); it.todo('some day', () => {}); });
          test('parent', async (t) => { await t.test('child', () => {}); });
          test('skips itself', (t) => t.skip());`,
        'test/broken.test.mjs': `import { absent } from 'node:fs';`,
        'test/helper.js': `exports.one = 1;`,
        'test/bare.js': `require('assert').ok(true);`,
      },
      'node --test --test-reporter=dot',
    );
    expect(result).toMatchObject({ runner: 'node:test', exit_code: 1, fault: null, narrowed: false });
    expect(summary(result)).toEqual([
      'test/a.test.js > parent > child: passed',
      'test/a.test.js > parent: passed',
      'test/a.test.js > skips itself: skipped',
      'test/a.test.js > sum > adds: passed',
      'test/a.test.js > sum > adds: passed',
      'test/a.test.js > sum > later: skipped',
      'test/a.test.js > sum > some day: skipped',
      'test/a.test.js > sum > throws: error',
      'test/a.test.js > sum > wrong: assertion',
      'test/bare.js: passed',
      'test/broken.test.mjs: load',
    ]);
    expect(result.tests.find(({ id }) => id.endsWith('wrong'))).toMatchObject({
      file: 'test/a.test.js',
      line: 3,
      message: '1 == 2',
    });
  });

  it('does not take a source file that exits early for a passing test', async () => {
    const result = await run(
      {
        'quit.js': 'process.exit(0);',
        'a.test.js': `${header}require('./quit'); test('never', () => {});`,
        'b.test.js': `${header}test('quits', () => require('./quit')); test('never', () => {});`,
      },
      'node --test',
    );
    expect(result.exit_code).toBe(0);
    expect(summary(result)).toEqual(['a.test.js: error', 'b.test.js: error']);
  });

  it('narrows behind nested scripts with their own globs and NODE_OPTIONS, and ignores runners that tests start', async () => {
    const result = await run(
      {
        'package.json': manifest({
          test: 'npm run unit',
          unit: 'NODE_OPTIONS=--no-warnings node --test test/*.js',
        }),
        'test/a.js': `${header}test('outer', () => {
          const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
          assert.equal(require('child_process').spawnSync('node', ['--test', 'inner.js'], { env }).status, 1); });`,
        'test/b.js': `${header}test('left out', () => assert.fail());`,
        'inner.js': `${header}test('inner', () => assert.fail());`,
      },
      'npm test',
      { only: ['test/a.js'] },
    );
    expect(result).toMatchObject({ exit_code: 0, narrowed: true, fault: null });
    expect(summary(result)).toEqual(['test/a.js > outer: passed']);
  });

  it('tells a directly run file that ends before its first test from a script that calls run()', async () => {
    const files = {
      'quit.js': 'process.exit(0);',
      'quits.js': `${header}require('./quit');`,
      'broken.js': `${header}require('./absent');`,
      'a.js': `${header}test('one', () => {});`,
      'all.js': `require('node:test').run({ files: ['a.js'] }).resume();`,
    };
    const result = await run(files, 'node all.js && node quits.js && node broken.js');
    expect(summary(result)).toEqual(['a.js > one: passed', 'broken.js: load', 'quits.js: error']);
  });

  it('reads files that are run directly, and finds no tests in an empty project', async () => {
    const files = { 'a.js': `${header}test('one', () => {});`, 'b.js': `${header}test('two', () => {});` };
    expect(summary(await run(files, 'node a.js && node b.js'))).toEqual([
      'a.js > one: passed',
      'b.js > two: passed',
    ]);
    expect(await run({}, 'node --test')).toMatchObject({ tests: [], fault: null });
  });
}
