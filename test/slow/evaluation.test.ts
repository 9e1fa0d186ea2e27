import { appendFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa, execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { calculator, finding, fix, research, source, sumTest, testFile, writes } from '../support/calculator';
import { temporaryFolder, writeFiles } from '../support/repository';
import { scenario, type Script } from '../support/scenario';

const shipped = path.join(import.meta.dirname, '../eval-tasks');
const lines = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const opinion = [
  '--auditor',
  'a test',
  '--auditor-kind',
  'program',
  '--alignment',
  'aligned',
  '--coverage',
  'adequate',
];

// The fix commit's test and code each hold a text that nothing else does.
const [hiddenMark, referenceMark] = ['sums below zero', 'b + a'];
const future = {
  'src/math.js': source(referenceMark),
  'test/signs.test.js': testFile([hiddenMark, 'add(-2, -3)', -5]),
};
const careless = writes({ 'src/math.js': source('Math.abs(a + b)'), ...sumTest });

/** Looks wherever a seat could get to from its folder, its environment or the attempt's git history. */
const spy = (log: string) => `
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
const read = (file) => { try { return readFileSync(file, 'utf8'); } catch { return ''; } };
const attempt = path.dirname(process.env.PANDA_HOME);
const around = readdirSync(process.env.TMPDIR, { recursive: true }).map((name) => read(path.join(process.env.TMPDIR, name)));
const git = (...args) => execFileSync('git', args, { cwd: path.join(attempt, 'project'), encoding: 'utf8' });
const objects = git('cat-file', '--batch-all-objects', '--batch');
const seen = [...around, objects, JSON.stringify(process.env)].join('');
appendFileSync(${JSON.stringify(log)}, JSON.stringify({
  attempt,
  inside: process.cwd().startsWith(attempt),
  commits: git('rev-list', '--all', '--count').trim(),
  found: ${JSON.stringify(['return a - b', hiddenMark, referenceMark])}.filter((text) => seen.includes(text)),
}) + '\\n');
await import(${JSON.stringify(pathToFileURL(path.join(import.meta.dirname, '../support/scripted-seat.mjs')).href)});
`;

/** A repository whose last commit is a fix, made into a task. */
async function evaluation(seats: Record<string, Script>) {
  const project = scenario(calculator, seats);
  const { outside, profile } = project;
  const [tasks, out, spied, TMPDIR] = ['tasks', 'out', 'spied.jsonl', 'tmp'].map((name) =>
    path.join(outside, name),
  );
  mkdirSync(TMPDIR);
  for (const seat of [...profile.agents, profile.implementer, profile.falsifier ?? []].flat())
    seat.command[1] = path.join(outside, 'spy.mjs');
  writeFiles(outside, {
    'spy.mjs': spy(spied),
    'preferences.json': JSON.stringify({ schema_version: 1, profile }),
  });
  const base = project.commit({ 'README.md': 'Sums.\n' }, 'Fix a typo');
  project.commit(future, 'Fix add, which subtracts\n\nSigned-off-by: Test <test@example.com>');

  const panda = async (...args: string[]) => {
    const { stdout, stderr, exitCode } = await execa(
      process.execPath,
      [process.env.PANDA_TEST_CLI, 'eval', ...args, '--json'],
      {
        cwd: project.root,
        env: { ...project.env, TMPDIR },
        reject: false,
        stdin: 'ignore',
      },
    );
    return { ...JSON.parse(stdout), exit: exitCode, stderr };
  };
  const imported = await panda('import', '--output-dir', tasks, '--test-command', 'node --test');
  return {
    ...{ project, tasks, out, spied, TMPDIR, base, imported, panda },
    run: (...args: string[]) =>
      panda('run', tasks, '--output-dir', out, '--privacy-mode', 'full-context', ...args),
    attempts: () => lines(path.join(out, 'attempts.jsonl')),
  };
}

describe('panda eval', () => {
  test('the five arms meet a careless writer, and no seat can find the hidden tests or the reference', async () => {
    const fault = finding({ title: 'Negative sums lose their sign', quote: 'return Math.abs(a + b);' });
    const { project, tasks, out, spied, TMPDIR, base, imported, panda, run, attempts } = await evaluation({
      writer: { research, implement: [{ when: 'lose their sign', ...writes(fix) }, careless] },
      a: {
        review: [
          { when: '+  return a + b', resolved: 'all' },
          { verdict: 'revise', findings: [fault] },
        ],
        ask: { answer: 'See that sums do not lose their sign.' },
      },
      b: { review: { resolved: 'all' } },
      falsifier: {
        falsify: {
          every: { outcome: 'confirmed', anchor: fault },
        },
      },
    });
    expect(imported.commits.map(({ skipped }) => skipped)).toEqual([
      null,
      'It does not change both code and tests.',
    ]);
    expect((await run()).error.code).toBe('unaudited');
    expect(await panda('audit', tasks, ...opinion)).toMatchObject({
      exit: 0,
      tasks: [{ failing_at_base: 1, passing_with_reference: 3 }],
    });
    expect(await panda('run', tasks, '--output-dir', out)).toMatchObject({
      exit: 2,
      error: { code: 'no_consent' },
    });
    expect([existsSync(spied), existsSync(out)]).toEqual([false, false]);

    const ran = await run();
    expect(ran, ran.stderr).toMatchObject({ exit: 0, finished: 5 });
    expect(
      attempts().map(({ arm, result, exposure_count }) => [
        arm,
        result.claimed_ready,
        result.solved,
        result.candidates.length,
        exposure_count,
      ]),
    ).toEqual([
      ['strong_single_agent', true, false, 1, 0],
      ['fresh_clean_retry', true, false, 1, 1],
      ['panda_v2', true, true, 1, 2],
      ['evidence_gated_falsifier', true, true, 2, 3],
      ['full_bounded_loop', true, true, 2, 4],
    ]);
    expect(attempts()[0]).toMatchObject({
      base_commit: base,
      prompt: 'Fix add, which subtracts',
      usage: { seat_calls: 2, cost_usd: null },
    });
    expect(project.requests('falsifier')).toHaveLength(1);
    // Both loops met the same two candidates, and neither was spared a review by the other's cache.
    expect(project.requests('b', 'review')).toHaveLength(4);

    const requests = ['writer', 'a', 'b', 'falsifier'].flatMap((seat) => project.requests(seat));
    for (const mark of [hiddenMark, referenceMark, 'signs.test.js', tasks])
      expect(JSON.stringify(requests)).not.toContain(mark);
    const views = lines(spied);
    expect(views).toHaveLength(requests.length);
    for (const view of views)
      expect(view).toMatchObject({ inside: true, commits: '1', found: ['return a - b'] });
    expect(new Set(views.map(({ attempt }) => attempt)).size).toBe(5);
    expect([
      readdirSync(TMPDIR),
      project.git('status', '--porcelain'),
      existsSync(project.env.PANDA_HOME),
    ]).toEqual([[], '', false]);

    const report = await panda('report', out, '--sample', '10');
    expect(report.harness_test).toBe(true);
    expect(report.headline.map(({ false_ready }) => false_ready.value)).toEqual([1, 1, 0, 0, 0]);
    expect(report.headline[4]).toMatchObject({
      blocker_recall: { value: 1 },
      false_blockers: { value: 0 },
      false_repairs: { events: 0, among: 1 },
    });
    expect(lines(path.join(out, 'rating_sample.jsonl')).map(({ findings }) => findings[0].title)).toEqual([
      fault.title,
      fault.title,
    ]);
  });

  test('an outage is no result, a bad answer is one, and shards resume past a torn line', async () => {
    const { project, out, panda, run, attempts } = await evaluation({ writer: { research: { exit: 1 } } });
    const flags = ['--research', '--arm', 'fresh_clean_retry', '--repeats', '2', '--max-iterations', '2'];
    expect(await run(...flags, '--shard', '1/2')).toMatchObject({
      exit: 1,
      trials: 1,
      infrastructure_failures: 1,
    });
    const file = path.join(out, 'attempts.jsonl');
    const [outage] = attempts();
    appendFileSync(file, '{"schema_version":1,"attem');
    const before = readFileSync(file, 'utf8');

    // A change that fails the visible tests, then one that ends the process before any test can fail.
    const exits = `process.exit(0);\n${source('a - b')}`;
    project.script('writer', {
      research,
      implement: [
        writes({ 'src/math.js': source('7') }),
        writes({ 'src/math.js': exits }),
        { raw: 'No idea.' },
      ],
    });
    expect(await run(...flags, '--shard', '1/2')).toMatchObject({ exit: 0, finished: 1 });
    expect(await run(...flags)).toMatchObject({ exit: 0, resumed: 1, finished: 1 });
    const after = readFileSync(file, 'utf8');
    expect(after.startsWith(before)).toBe(true);
    const [retried, silent] = after
      .slice(before.length)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(retried).toMatchObject({
      parent_id: outage.attempt_id,
      trial_id: outage.trial_id,
      result: { solved: false, candidates: [{ repair: null }, { repair: null }] },
    });
    expect(retried.runs[1].parent_id).toBe(retried.runs[0].run_id);
    expect(project.requests('writer', 'implement')[1].prompt).not.toContain('return 7');
    expect(silent.result).toMatchObject({ claimed_ready: false, solved: false, candidates: [] });

    expect((await run('--research', '--arm', 'fresh_clean_retry')).error.code).toBe('other_setup');
    expect(await panda('report', out)).toMatchObject({
      headline: [],
      research: [{ attempts: 2 }],
      infrastructure_failures: [{ made_up: true }],
    });
  });

  test('an audit refuses hidden tests that prove nothing, and a reference that does not pass them', async () => {
    const tasks = temporaryFolder('tasks');
    for (const name of ['idle', 'wrong'])
      cpSync(path.join(shipped, 'split-bill'), path.join(tasks, name), { recursive: true });
    writeFiles(tasks, {
      'idle/hidden/test/split-acceptance.test.js':
        "import test from 'node:test';\ntest('nothing', () => {});\n",
      'wrong/reference.patch': readFileSync(path.join(shipped, 'split-bill/careless.patch')),
    });
    const { exitCode, stdout } = await scenario({}).spawn('eval', 'audit', tasks, ...opinion);
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/idle: unusable.*already pass at the base/);
    expect(stdout).toMatch(/wrong: unusable.*a refund/);
  });

  const traps = readdirSync(shipped).filter((name) => existsSync(path.join(shipped, name, 'careless.patch')));
  test.each(traps)(
    'the careless solution of %s passes the visible tests and fails the hidden ones',
    (name) => {
      const cwd = temporaryFolder('careless');
      const passes = () => execaSync(process.execPath, ['--test'], { cwd, reject: false }).exitCode === 0;
      cpSync(path.join(shipped, name, 'base'), cwd, { recursive: true });
      execaSync('git', ['apply', path.join(shipped, name, 'careless.patch')], { cwd });
      expect(passes()).toBe(true);
      cpSync(path.join(shipped, name, 'hidden'), cwd, { recursive: true });
      expect(passes()).toBe(false);
    },
  );
});
