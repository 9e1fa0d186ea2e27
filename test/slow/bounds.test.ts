import { existsSync, readdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sweep } from '../../src/runtime/sweep';
import { calculator, fix, quickly } from '../support/calculator';
import { implementing, loop, rightAttempt } from '../support/loop';
import { temporaryFolder, writeFiles } from '../support/repository';
import { scenario } from '../support/scenario';

const day = 24 * 3_600_000;

test('a deleted worktree loses its copy, later all its state, but never its undo data or a waiting run', async () => {
  const run = loop(rightAttempt);
  const homes = path.join(run.env.PANDA_HOME, 'workspaces');
  const homeOf = (name: string) =>
    path.join(homes, readdirSync(homes).find((each) => each.startsWith(name)) ?? 'gone');
  const trees = temporaryFolder('trees');
  const work = {
    checked: ['check', '--no-review', ...quickly],
    applied: ['run', ...run.taskFile(implementing), '--yes'],
    waiting: ['run', ...run.taskFile(implementing)],
  };
  for (const [name, args] of Object.entries(work)) {
    run.git('worktree', 'add', '-q', path.join(trees, name));
    if (name === 'checked') writeFiles(path.join(trees, name), fix);
    await run.panda(...args, '--workspace', path.join(trees, name));
  }
  const copies = (name: string) =>
    readdirSync(path.join(homeOf(name), 'copies')).filter((each) => !each.includes('.'));
  const sweepAfter = (days: number, env = {}) =>
    sweep('', { ...process.env, ...run.env, ...env }, Date.now() + days * day);

  await sweepAfter(2);
  expect(copies('applied')).not.toEqual([]);
  await sweepAfter(4, { PANDA_STATE_LIMIT_MB: '0.001' });
  expect(copies('applied')).toEqual([]);
  renameSync(trees, `${trees}-away`);
  await sweepAfter(20);
  expect(existsSync(homeOf('checked'))).toBe(true);
  await sweepAfter(30, { PANDA_STATE_LIMIT_MB: '0.001' });
  expect(existsSync(homeOf('checked'))).toBe(false);

  renameSync(`${trees}-away`, trees);
  expect((await run.panda('undo', '--workspace', path.join(trees, 'applied'))).restored).toContain(
    'src/math.js',
  );
  expect((await run.panda('resume', '--yes', '--workspace', path.join(trees, 'waiting'))).status).toBe(
    'ready',
  );
});

test('a workspace that is moved in mid-run, and commits that git drops, are named as the cause', async () => {
  const moving = scenario(calculator);
  moving.write({
    ...fix,
    'move.cjs':
      'const here = process.cwd(); process.chdir(".."); require("fs").renameSync(here, `${here}-moved`);',
  });
  const moved = await moving.spawn('check', '--no-review', '--test-command', 'node move.cjs');
  expect(moved).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('was moved or deleted') });

  const run = loop(rightAttempt);
  await run.panda('run', ...run.taskFile(implementing));
  run.write({ 'src/math.js': 'export {};\n' });
  run.git('commit', '-qa', '--amend', '-m', 'Other');
  run.git('reflog', 'expire', '--expire=now', '--all');
  run.git('gc', '-q', '--prune=now');
  expect((await run.panda('resume', '--yes')).error).toMatchObject({ code: 'snapshot_missing' });
});

test('a task file that is nested too deep is refused by name', async () => {
  const run = scenario(calculator);
  writeFiles(run.outside, { 'deep.json': `{"non_goals":${'['.repeat(20_000)}${']'.repeat(20_000)}}` });
  expect(await run.panda('preflight', '--task-file', path.join(run.outside, 'deep.json'))).toMatchObject({
    exit: 2,
    error: { message: expect.stringMatching(/deep\.json, line 1: .*100 deep/) },
  });
});

test.runIf(process.platform === 'linux')('a state folder on a read-only disk is named', async () => {
  const run = scenario(calculator);
  run.env.PANDA_HOME = '/sys/panda';
  expect(await run.panda('runs')).toMatchObject({ exit: 2, error: { code: 'not_writable' } });
});

test('20,000 failing tests are judged within a heap of 250 MB', async () => {
  const report = `const fs = require('fs');
const fails = fs.existsSync('broken');
const cases = [...Array(20000)].map((_, i) => '<testcase classname="m" name="case ' + i + '">' + (fails ? '<failure message="Expected 1 in case ' + i + '"/>' : '') + '</testcase>');
fs.writeFileSync('j.xml', '<testsuite name="s">' + cases.join('') + '</testsuite>');
process.exitCode = fails ? 1 : 0;`;
  const run = scenario({ 'test/report.cjs': report, '.gitignore': 'j.xml\n' });
  run.write({ broken: '' });
  Object.assign(run.env, { NODE_OPTIONS: '--max-old-space-size=250' });
  const { stdout } = await run.spawn(
    'check',
    '--json',
    '--test-command',
    'node test/report.cjs',
    '--junit-xml',
    'j.xml',
  );
  expect(JSON.parse(stdout).status).toBe('repair_required');
});
