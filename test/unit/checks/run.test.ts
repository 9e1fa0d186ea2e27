import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderWith, manifest, realChecks, runCheck, runChecks, summary } from '../../support/checks';
import { nodeTestCases } from './node-test-cases';

const passing = `require('node:test')('works', () => {});`;
const print = (text) => `console.log(${JSON.stringify(text)});`;
const roles = (results) => results.map(({ command, role }) => `${command}: ${role}`);

describe('node:test', () => nodeTestCases(() => process.env));

describe('vitest', () => {
  it('reports each test and narrows to the files asked for', async () => {
    const root = folderWith({
      'a.test.js': `import { describe, expect, it } from 'vitest';
        describe('s', () => { it('ok', () => {}); it('no', () => expect(1).toBe(2)); it.fails('x', () => null.x); it.todo('t'); });`,
      'b.test.js': `import './absent.js';`,
      'c.test.js': `throw new Error('left out');`,
    });
    symlinkSync(
      path.resolve(import.meta.dirname, '../../../node_modules'),
      path.join(root, 'node_modules'),
      'junction',
    );
    const result = await runCheck(root, 'node node_modules/vitest/vitest.mjs --no-cache', {
      only: ['a.test.js', 'b.test.js'],
    });
    expect(result).toMatchObject({ runner: 'vitest', narrowed: true, fault: null });
    expect(summary(result)).toEqual([
      'a.test.js > s > no: assertion',
      'a.test.js > s > ok: passed',
      'a.test.js > s > t: skipped',
      'a.test.js > s > x: skipped',
      'b.test.js: load',
    ]);
  });
});

describe('TAP', () => {
  const run = (text) => runCheck(folderWith({ 't.js': print(text) }), 'node t.js');

  it('reads several documents among other output', async () => {
    const result = await run('noise\n1..2\nok 1 a\nnot ok 2 b # TODO\nok 1 - c # SKIP\nnot ok 2 - d\n1..2');
    expect(summary(result)).toEqual(['a: passed', 'b: skipped', 'c: skipped', 'd: assertion']);
  });

  it('does not accept output that stops short of its plan, nor take a stray "ok" for TAP', async () => {
    expect((await run('TAP version 13\nok 1 a')).fault.code).toBe('report_missing');
    expect((await run('TAP version 13\n# a')).fault.code).toBe('report_missing');
    expect(await run('ok')).toMatchObject({ tests: null, fault: null, role: 'test' });
  });
});

describe('declared JUnit reports', () => {
  const report =
    '<testsuite name="s"><testcase name="a &amp; b"/><testcase name="c"><skipped/></testcase></testsuite>';
  const rules = { junit_xml: ['out/*.xml'] };
  const run = (text) =>
    runCheck(
      folderWith({ 'out/r.xml': report, 'w.js': `require('fs').writeFileSync('out/r.xml', ${text})` }),
      'node w.js',
      { rules },
    );

  it('are read when this run wrote them', async () => {
    expect(summary(await run(JSON.stringify(report)))).toEqual(['s > a & b: passed', 's > c: skipped']);
  });

  it('are neither believed nor deleted when they are left from before', async () => {
    const root = folderWith({ 'out/r.xml': report });
    expect(await runCheck(root, 'node -e 0', { rules })).toMatchObject({
      tests: null,
      fault: { code: 'report_missing' },
    });
    expect(readFileSync(path.join(root, 'out/r.xml'), 'utf8')).toBe(report);
  });

  it.each([
    ['cut off', JSON.stringify(report.slice(0, -12))],
    ['not JUnit XML', `'<html></html>'`],
    ['over 64 MB', `Buffer.alloc(65 * 2 ** 20, 32)`],
  ])('are a fault when %s', async (cause, text) => {
    expect((await run(text)).fault).toEqual({
      code: 'report_missing',
      message: expect.stringContaining(cause),
    });
  });
});

describe('commands', () => {
  it('finish a watch mode by setting CI, and call a pass that never ends a timeout', async () => {
    const root = folderWith({
      'watch.js': 'if (!process.env.CI) setInterval(() => {}, 99);',
      'stay.js': `${print('PASS')} setInterval(() => {}, 99);`,
    });
    expect(await runCheck(root, 'node watch.js')).toMatchObject({ exit_code: 0, fault: null });
    expect(await runCheck(root, 'node stay.js', { rules: { timeout_seconds: 0.5 } })).toMatchObject({
      exit_code: null,
      fault: { code: 'check_timeout' },
    });
  });

  it.each([
    ['absent-runner', 'absent-runner'],
    ['npm run absent', 'Missing script'],
    ['npm test', 'jest'],
    ['node absent.js', 'absent.js'],
  ])('name what "%s" is missing', async (command, cause) => {
    const { fault } = await runCheck(folderWith({ 'package.json': manifest({ test: 'jest' }) }), command);
    expect(fault.code).toBe('check_error');
    expect(fault.message.split('could not run')[1]).toContain(cause);
  });

  it('miss the report of a known runner that exits 0 without one', async () => {
    const root = folderWith({ 'a.test.js': passing });
    expect((await runCheck(root, 'true || node --test')).fault.code).toBe('report_missing');
  });

  it('report a step that fails before the runner starts as a failure, not as zero tests', async () => {
    const root = folderWith({ 'build.js': `${print('src/a.ts(1,2): error TS2304: no')} process.exit(2);` });
    expect(summary(await runCheck(root, 'node build.js && node --test'))).toEqual(['src/a.ts: load']);
  });

  it('do not inherit the test context of whatever started Panda', async () => {
    const environment = { ...process.env, NODE_TEST_CONTEXT: 'child-v8' };
    const result = await runCheck(folderWith({ 'a.test.js': passing }), 'node --test', { environment });
    expect(summary(result)).toEqual(['a.test.js > works: passed']);
  });

  it('are plain when they lint, or when they are unknown and others give tests', async () => {
    const root = folderWith({ 'a.test.js': passing, 'size.js': '', 'e2e.js': '' });
    const commands = ['node --check size.js', 'node size.js', 'node e2e.js', 'node --test'];
    expect(roles(await runChecks(root, commands))).toEqual([
      'node --check size.js: plain',
      'node size.js: plain',
      'node e2e.js: test',
      'node --test: test',
    ]);
    expect(roles(await runChecks(root, commands.slice(0, 2), { testsOnly: true }))).toEqual([
      'node size.js: test',
    ]);
  });

  it('stop after a failed build, and are set up only when asked', async () => {
    const rules = { setup_commands: ['echo s'], build_commands: ['exit 2'] };
    const root = folderWith({});
    expect(roles(await runChecks(root, ['echo t'], { rules, setUp: true }))).toEqual([
      'echo s: setup',
      'exit 2: build',
    ]);
    expect(roles(await runChecks(root, ['echo t'], { rules }))).toEqual(['exit 2: build']);
  });

  it('name files from the root when they run in a subfolder, and show a buried failure', async () => {
    const noise = print('.'.repeat(9000));
    const root = folderWith({
      'web/a.test.js': `${noise} require('node:test')('t', () => { throw Error('buried') }); ${noise}`,
    });
    const result = await runCheck(root, 'node --test', { folder: 'web' });
    expect(result.tests[0].file).toBe('web/a.test.js');
    expect(result.excerpt).toContain('buried');
    expect(result.excerpt.length).toBeLessThan(4100);
  });

  it('never run unconfined when confinement is asked for and there is none', async () => {
    const checks = realChecks({ PATH: folderWith({}) });
    const place = {
      root: folderWith({}),
      folder: '',
      env: {},
      deadline: Date.now() + 60_000,
      confine: { ports: [] },
    };
    const { available } = await checks.sandbox();
    const { fault } = await checks.runCommand('echo ran', place);
    expect(available).toBe(process.platform === 'darwin');
    expect(fault?.code).toBe(available ? undefined : 'check_error');
  });
});

it("leaves a program's own colours to its tests", async () => {
  const root = folderWith({
    'a.test.js':
      "require('node:test')('colours', () => require('assert').equal(process.env.NO_COLOR, undefined));",
  });
  expect(summary(await runCheck(root, 'node --test'))).toEqual(['a.test.js > colours: passed']);
});
