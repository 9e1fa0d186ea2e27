import { describe, expect, it } from 'vitest';
import { folderWith, manifest, runCheck, summary } from '../support/checks';
import { nodeTestCases } from '../unit/checks/node-test-cases';
import { withNode22, withNodeModules } from './support/toolchains';

const run = (files, command, options = {}) => runCheck(withNodeModules(folderWith(files)), command, options);
const script = (test) => ({ 'package.json': manifest({ test }) });
const nodeTest = `require('node:test')('works', () => {});`;

describe('node:test on Node 22', () => {
  nodeTestCases(withNode22);

  it('reads a run without isolation, and does not claim to have narrowed it', async () => {
    const files = { 'a.test.js': nodeTest, 'b.test.js': nodeTest };
    const options = { environment: withNode22(), only: ['a.test.js'] };
    const result = await run(files, 'node --test --experimental-test-isolation=none', options);
    expect(summary(result)).toEqual(['a.test.js > works: passed', 'b.test.js > works: passed']);
    expect(result.narrowed).toBe(false);
  });
});

it.each(['mocha', 'jest --runInBand'])('ends %s when a failed test leaves a handle open', async (command) => {
  const leaking = `it('leaks', () => { require('net').createServer().listen(0, '127.0.0.1'); throw new Error('no'); });`;
  const result = await run({ ...script(command), 'test/a.test.js': leaking }, 'npm test');
  expect(result).toMatchObject({ fault: null, exit_code: 1 });
  expect(summary(result)).toEqual(['test/a.test.js > leaks: error']);
});

describe.each([
  ['jest', 'cross-env NODE_OPTIONS=--no-warnings jest --bail'],
  ['vitest', 'vitest --globals --no-cache --bail 1'],
  ['mocha', 'nyc mocha --bail --reporter dot'],
])('%s', (runner, command) => {
  const check = runner === 'mocha' ? `require('assert').equal(1, 2)` : 'expect(1).toBe(2)';
  const files = {
    ...script(command),
    'test/a.test.js': `describe('s', () => { it('no', () => ${check}); it('throws', () => null.x);
      it('ok', () => {}); it.skip('later', () => {}); });`,
    'test/b.test.js': `it('other', () => {});`,
  };

  it('reports every test, even when told to stop at the first failure', async () => {
    const result = await run(files, 'npm test');
    expect(result).toMatchObject({ runner, fault: null, narrowed: false });
    expect(summary(result)).toEqual([
      'test/a.test.js > s > later: skipped',
      'test/a.test.js > s > no: assertion',
      'test/a.test.js > s > ok: passed',
      'test/a.test.js > s > throws: error',
      'test/b.test.js > other: passed',
    ]);
  });

  it('narrows', async () => {
    const result = await run(files, 'yarn test', { only: ['test/b.test.js'] });
    expect(result).toMatchObject({ exit_code: 0, narrowed: true });
    expect(summary(result)).toEqual(['test/b.test.js > other: passed']);
  });

  it('reports a file that does not load', async () => {
    const result = await run({ ...script(command), 'test/a.test.js': `require('./absent');` }, 'pnpm test');
    expect(result.fault).toBeNull();
    expect(summary(result)).toEqual(['test/a.test.js: load']);
  });

  it('passes no test that .only leaves out', async () => {
    const only = { ...script(command), 'test/a.test.js': `it.only('a', () => {}); it('b', () => {});` };
    expect(summary(await run(only, 'npm test'))).not.toContain('test/a.test.js > b: passed');
  });

  it('finds no tests in an empty project', async () => {
    expect(await run(script(command), 'npm test')).toMatchObject({ fault: null, tests: [] });
  });
});

it.each(['jest -i', 'mocha', 'tape test/*.js'])(
  'misses the report when source ends "%s" with exit code 0',
  async (command) => {
    const test = `(globalThis.it ?? require('tape'))('a', () => process.reallyExit(0));`;
    const result = await run({ ...script(command), 'test/a.test.js': test }, 'npm test');
    expect(result).toMatchObject({ exit_code: 0, fault: { code: 'report_missing' } });
  },
);

it('reads tape even when its output goes elsewhere', async () => {
  const test = `const test = require('tape');
    test('sum', (t) => { t.equal(1, 1, 'adds'); t.equal(1, 2, 'wrong'); t.skip('later'); t.end(); });`;
  const result = await run({ ...script('tape test/*.js | wc -l'), 'test/a.js': test }, 'npm test');
  expect(summary(result)).toEqual(['sum > adds: passed', 'sum > later: skipped', 'sum > wrong: assertion']);
});

it("finds a failing mocha test's line past its helpers", async () => {
  const test = `const fail = () => null.x;\n\nit('no', () => fail());`;
  const { tests } = await run({ ...script('mocha'), 'test/a.test.js': test }, 'npx mocha');
  expect(tests).toMatchObject([{ file: 'test/a.test.js', line: 3 }]);
});

it('reads mocha in parallel, and when it restarts Node with flags', async () => {
  const files = { 'test/a.js': `it('a', () => {});`, 'test/b.js': `it('b', () => {});` };
  for (const flags of ['--parallel --jobs 2', '--expose-gc']) {
    expect(summary(await run(files, `npx mocha ${flags}`))).toEqual([
      'test/a.js > a: passed',
      'test/b.js > b: passed',
    ]);
  }
});

it.each([
  ['npm test', script('c8 node --test')],
  ['npm test', script('tsx --test a.test.js')],
  ['yarn test', script('NODE_OPTIONS= node --test')],
  ['npm test', script('node --test --test-reporter=spec --test-reporter-destination=out.txt')],
  ['make test', { Makefile: 'test:\n\t@node --test\n' }],
  ['sh run.sh', { 'run.sh': 'set -e\nnode --test > /dev/null\n' }],
])('reads node:test behind "%s" with %j', async (command, files) => {
  expect(summary(await run({ ...files, 'a.test.js': nodeTest }, command))).toEqual([
    'a.test.js > works: passed',
  ]);
});

it.each(['npm test --workspaces', 'pnpm -r test'])(
  'gathers the runners of a workspace behind "%s"',
  async (command) => {
    const files = {
      'package.json': manifest({}, { workspaces: ['packages/*'] }),
      'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
      'packages/a/package.json': manifest({ test: 'node --test' }, { name: 'a' }),
      'packages/a/a.test.js': nodeTest,
      'packages/b/package.json': manifest({ test: 'jest' }, { name: 'b' }),
      'packages/b/b.test.js': `it('works', () => {});`,
    };
    expect(summary(await run(files, command))).toEqual([
      'packages/a/a.test.js > works: passed',
      'packages/b/b.test.js > works: passed',
    ]);
  },
);
