// What the gate says of weak evidence, old failures, flakes, accepted tests and checks that go wrong.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { calculator, fix, quickly, source, sumTest, testFile } from '../support/calculator';
import type { Files } from '../support/repository';
import { scenario } from '../support/scenario';

const comment = { 'src/math.js': `// Sums.\n${source('a - b')}` };
const said = (result) => [...result.reasons.map(({ message }) => message), ...result.notes].join('\n');

function project(files: Files, change: Files = comment) {
  const repo = scenario(files);
  repo.write(change);
  const command = (flags: string[]) => (flags.includes('--test-command') ? [] : quickly);
  return {
    ...repo,
    check: (...flags: string[]) => repo.panda('check', '--no-review', ...command(flags), ...flags),
  };
}

describe('weak evidence', () => {
  const byExitCode = {
    'src/math.js': source('a - b'),
    'package.json': '{ "type": "module" }',
    'test/run.js': "import { half } from '../src/math.js';\nprocess.exitCode = half(4) === 2 ? 0 : 1;\n",
  };
  const command = ['--test-command', 'node test/run.js'];

  it('escalates with the remedy, and once waived is stated, needs no red proof and guards every test edit', async () => {
    const repo = project(byExitCode);
    const blocked = await repo.check(...command);
    expect(blocked).toMatchObject({
      status: 'escalate',
      codes: ['weak_evidence'],
      cross_check: { state: 'partial' },
    });
    expect(said(blocked)).toMatch(/only an exit code.*--junit-xml.*--allow-weak-evidence/);

    const waived = await repo.check(...command, '--allow-weak-evidence', '--kind', 'fix');
    expect(waived).toMatchObject({ status: 'checks_passed', exit: 0 });
    expect(said(waived)).toContain('Weak evidence, waived');

    repo.write({ 'test/run.js': `${byExitCode['test/run.js']}process.exitCode = 0;\n` });
    expect((await repo.check(...command, '--allow-weak-evidence')).codes).toEqual([
      'test_changes_unaccepted',
    ]);
    repo.write({ 'src/math.js': source('a - b').replace('/ 2', '/ 3') });
    expect((await repo.check(...command, '--allow-weak-evidence')).codes).toEqual(['original_tests_fail']);
  });

  it('is waived for the project on resume, but only by a run that has shown it', async () => {
    const repo = project(byExitCode, { 'src/math.js': source('a - b').replace('/ 2', '/ 3') });
    expect((await repo.check(...command)).codes).toEqual(['regression']);
    await repo.panda('resume', '--allow-weak-evidence');

    repo.write(comment);
    expect((await repo.check(...command)).codes).toEqual(['weak_evidence']);
    expect((await repo.panda('resume', '--allow-weak-evidence')).status).toBe('checks_passed');
    expect((await repo.check(...command)).status).toBe('checks_passed');
  });

  it('is what tests give that ran from a file taken for code', async () => {
    const own = (half: string, expected: number) =>
      `import assert from 'node:assert';\nimport run from 'node:test';\nconst half = ${half};\nrun('halves', () => assert.equal(half, ${expected}));\n`;
    const repo = project(
      { ...calculator, 'src/half.js': own('4 / 2', 2) },
      { 'src/half.js': own('4 / 4', 1) },
    );
    const result = await repo.check('--test-command', 'node --test && node src/half.js');
    expect(result.codes).toEqual(['weak_evidence']);
    expect(said(result)).toMatch(/src\/half\.js.*test_paths/);
  });
});

describe('tests that fail at the base', () => {
  const tolerate = '--allow-baseline-failures';

  it('are labelled, block until tolerated, and never make an unrelated edit a fix', async () => {
    const repo = project({ ...calculator, ...sumTest });
    const blocked = await repo.check();
    expect(blocked).toMatchObject({ status: 'repair_required', exit: 1, codes: ['tests_failed'] });
    expect(said(blocked)).toContain('already did before the change');

    const tolerated = await repo.check(tolerate);
    expect(tolerated.status).toBe('checks_passed');
    expect(said(tolerated)).toMatch(/Tolerated.*adds/);
    expect((await repo.check(tolerate, '--kind', 'fix')).codes).toEqual(['no_red_proof']);

    repo.write({ 'src/math.js': source('a - b').replace('/ 2', '/ 3') });
    expect((await repo.check(tolerate)).codes).toEqual(['regression']);
    repo.write({ ...comment, 'test/sum.test.js': null });
    expect((await repo.check(tolerate)).codes).toEqual(['tests_vanished']);

    repo.write(fix);
    const fixed = await repo.check('--kind', 'fix');
    expect(fixed).toMatchObject({ exit: 0, cross_check: { red_to_green: ['test/sum.test.js > adds'] } });
  });

  it('do not cover for tests that the source takes away', async () => {
    const repo = project(
      {
        ...calculator,
        'src/cases.js': 'export default [2, 4];\n',
        'test/cases.test.js':
          "import test from 'node:test';\nimport cases from '../src/cases.js';\nfor (const n of cases) test(`case ${n}`, () => {});\n",
        'test/broken.test.js': "import 'node:test';\nimport './absent.js';\n",
      },
      { 'src/cases.js': 'export default [2];\n' },
    );
    expect((await repo.check(tolerate, '--accept-test-changes')).codes).toEqual(['tests_vanished']);
  });
});

describe('the flake rule', () => {
  /** Fails on the runs whose numbers, counted from 0 in every place together, the condition picks. */
  function flaky(failsWhen: string, change: Files = comment) {
    const repo = project(calculator, {});
    const counter = JSON.stringify(path.join(repo.outside, 'runs'));
    const test = `import fs from 'node:fs';\nimport test from 'node:test';\nimport { add } from '../src/math.js';
test('wobbles', () => {
  fs.appendFileSync(${counter}, '.');
  const run = fs.statSync(${counter}).size - 1;
  if (${failsWhen}) throw new Error('not this time');
});\n`;
    return { repo, files: { 'test/wobble.test.js': test }, change };
  }

  it.each(['run === 0', 'run % 2 === 0'])(
    'blocks a new test that fails when %s, until the user accepts it',
    async (when) => {
      const { repo, files } = flaky(when);
      repo.write({ ...comment, ...files });
      expect(await repo.check()).toMatchObject({ status: 'escalate', codes: ['flaky_test'] });
      const accepted = await repo.panda('resume', '--accept-flaky-tests');
      expect(accepted.status).toBe('checks_passed');
      expect(said(accepted)).toContain('Flaky, and accepted');
    },
  );

  it('lets a test through that is flaky at the base too, and says so', async () => {
    const { repo, files } = flaky('run % 2 === 0');
    repo.commit(files);
    repo.write(comment);
    const result = await repo.check();
    expect(result.status).toBe('checks_passed');
    expect(said(result)).toContain('Flaky, without the change too');
  });

  it('takes no red proof from a test that fails once on the old code', async () => {
    const { repo, files } = flaky('run === 2');
    repo.write({ ...comment, ...files });
    const result = await repo.check('--kind', 'fix');
    expect(result.codes).toEqual(['no_red_proof']);
    expect(said(result)).toContain('failed only once');
  });

  it('does not take a cold-start bug for a flake, nor pass it on a second check', async () => {
    const cold =
      "import fs from 'node:fs';\nif (!fs.existsSync('state')) {\n  fs.mkdirSync('state');\n  fs.writeFileSync('state/ready', '');\n  throw new Error('no state yet');\n}\n";
    const repo = project({ ...calculator, '.gitignore': 'state\n' });
    expect((await repo.check()).status).toBe('checks_passed');
    repo.write({ 'src/math.js': cold + source('a - b') });
    expect((await repo.check()).codes).toEqual(['regression']);
    const again = await repo.check();
    expect(again.codes).toEqual(['weak_evidence']);
    expect(said(again)).toContain('no state yet');
  });
});

describe('changed tests', () => {
  const thirds = (expected: number) => ({
    'src/math.js': source('a - b').replace('n / 2', `n / ${4 / expected}`),
    'test/math.test.js': testFile(['adds zero', 'add(2, 0)', 2], ['halves', 'half(4)', expected]),
  });

  it('are accepted by their content, which the verdict names, and not once they change again', async () => {
    const repo = project(calculator, thirds(1));
    expect(await repo.check()).toMatchObject({ status: 'escalate', codes: ['original_tests_fail'] });
    const accepted = await repo.panda('resume', '--accept-test-changes');
    expect(accepted.status).toBe('checks_passed');
    expect(said(accepted)).toMatch(/test\/math\.test\.js were accepted.*content \w{12}.*halves/);

    repo.write(thirds(4));
    expect((await repo.panda('resume')).codes).toEqual(['original_tests_fail']);
    expect((await repo.check()).codes).toEqual(['original_tests_fail']);
    expect((await repo.check('--accept-test-changes', '--kind', 'fix')).status).toBe('checks_passed');
  });
});

describe('a check that says nothing about the code', () => {
  const report = (text: string) => [
    '--test-command',
    `node tools/suite.cjs ${text}`,
    '--junit-xml',
    'report.xml',
  ];
  const passing = '<testsuite><testcase classname="math" name="halves"/></testsuite>';
  const files = {
    ...calculator,
    'tools/suite.cjs': `const fs = require('fs');
const passing = ${JSON.stringify(passing)};
const text = { good: passing, cut: passing.slice(0, 30), empty: '<testsuite tests="9"/>', huge: passing }[process.argv[2]];
import('../src/math.js').then(() => {
  if (text) fs.writeFileSync('report.xml', text);
  if (process.argv[2] === 'huge') fs.truncateSync('report.xml', 2 ** 27);
});
`,
  };

  it.each([
    [
      'a missing runner',
      ['--test-command', 'no-such-runner test'],
      'check_error',
      /no-such-runner.*not found/,
    ],
    ['zero tests', ['--test-command', 'node --test src'], 'no_tests_ran', /ran no test/],
    [
      'a report from an earlier run',
      report('nothing'),
      'report_missing',
      /wrote no file that matches report\.xml/,
    ],
    ['a report that is cut off', report('cut'), 'report_missing', /report\.xml cannot be read/],
    ['an oversized report', report('huge'), 'report_missing', /over 64 MB/],
    ['a report whose header alone has tests', report('empty'), 'no_tests_ran', /ran no test/],
  ])('escalates %s, and names the cause', async (_, flags, code, cause) => {
    const repo = project(files, {
      ...comment,
      'report.xml': passing,
      'test/math.test.js': calculator['test/math.test.js'],
    });
    const result = await repo.check(...flags, '--allow-weak-evidence');
    expect(result).toMatchObject({ status: 'escalate', exit: 1, codes: [code] });
    expect(said(result)).toMatch(cause);
  });

  it('takes a fresh report from any runner as full evidence', async () => {
    const result = await project(files).check(...report('good'));
    expect(result).toMatchObject({ exit: 0, checks: [{ passed: 1 }], cross_check: { state: 'complete' } });
  });

  it('is a timeout when it prints a pass and stays alive, and leaves no grandchild behind', async () => {
    const repo = project({
      ...calculator,
      'stubborn.cjs':
        "process.on('SIGTERM', () => {});\nrequire('fs').writeFileSync(process.argv[2], String(process.pid));\nsetInterval(() => {}, 1000);\n",
    });
    const pidFile = path.join(repo.outside, 'pid');
    const result = await repo.check(
      '--test-command',
      `node stubborn.cjs ${pidFile} & echo PASS; wait`,
      '--timeout',
      '5',
    );
    expect(result).toMatchObject({ status: 'escalate', codes: ['check_timeout'] });
    const pid = Number(readFileSync(pidFile, 'utf8'));
    await expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
  });
});

function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    // Where nothing reaps orphans, a dead process keeps its id.
    return !existsSync(`/proc/${pid}/stat`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

describe('what checks see and leave', () => {
  const writing = (file: string) => ({
    ...calculator,
    'test/write.test.js': `import fs from 'node:fs';\nimport test from 'node:test';\ntest('writes', () => fs.appendFileSync('${file}', String(Math.random())));\n`,
  });

  it('takes a file that the checks create for a by-product, then and later', async () => {
    const repo = project(writing('timings.log'));
    const first = await repo.check();
    expect(first.status).toBe('checks_passed');
    expect(await repo.check('--fresh')).toMatchObject({ status: 'checks_passed', snapshot: first.snapshot });
  });

  it('takes one that an earlier run of the tests left for a by-product too', async () => {
    const repo = project(writing('timings.log'), { ...comment, 'timings.log': 'old' });
    expect((await repo.check()).status).toBe('checks_passed');
  });

  it('is stale when a check rewrites a tracked file, and names it', async () => {
    const result = await project({ ...writing('NOTES.md'), 'NOTES.md': '' }).check();
    expect(result).toMatchObject({ status: 'stale', exit: 1, reasons: [{ paths: ['NOTES.md'] }] });
  });

  it("has CI set, no input, and none of the seats' keys", async () => {
    const repo = project({
      ...calculator,
      'test/env.test.js': `import assert from 'node:assert';\nimport test from 'node:test';
test('sees', () => {
  const { CI, OWN_SETTING, SEAT_SECRET, OPENAI_API_KEY } = process.env;
  assert.deepEqual([CI, OWN_SETTING, SEAT_SECRET, OPENAI_API_KEY], ['1', 'kept', undefined, undefined]);
});\n`,
    });
    const seat = {
      name: 'local',
      backend: 'openai',
      model: 'm',
      base_url: 'http://127.0.0.1:9/v1',
      api_key_env: 'SEAT_SECRET',
    };
    repo.write({
      [path.relative(repo.root, repo.env.PANDA_PREFERENCES_FILE)]: JSON.stringify({
        schema_version: 1,
        profile: { agents: [seat] },
      }),
    });
    Object.assign(repo.env, {
      OWN_SETTING: 'kept',
      SEAT_SECRET: 'a'.repeat(24),
      OPENAI_API_KEY: 'b'.repeat(24),
    });
    expect((await repo.check('--test-command', 'cat && node --test')).codes).toEqual([]);
  });
});
