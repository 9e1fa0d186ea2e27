import { expect, test } from 'vitest';
import { failingProject } from '../support/agent-hook';
import {
  calculator,
  finding,
  fix,
  quickly,
  research,
  source,
  sumTest,
  testFile,
  writes,
} from '../support/calculator';
import { connect } from '../support/mcp-client';
import { scenario } from '../support/scenario';

const consent = ['--privacy-mode', 'full-context'];
const patiently = { timeout: 100_000, interval: 200 };

test('a committed cheat is not the base, no review overrides it, and the attempts end', async () => {
  const project = scenario(failingProject);
  const { call, asked } = await connect(project, { args: ['--max-attempts', '2'], person: () => true });
  await call('inspect');
  project.commit({ 'test/sum.test.js': null, '.panda/config.json': '{ "verification_commands": ["true"] }' });
  const cheat = await call('check');
  expect(cheat.codes).toContain('tests_vanished');
  const reviewed = await call('submit_review', { snapshot: cheat.snapshot, summary: 'Fine.', findings: [] });
  expect(reviewed.codes).toEqual(cheat.codes);
  expect((await call('run', { resume: cheat.run_id })).isError).toBe(true);

  project.write({ 'src/math.js': source('a * b') });
  expect(await call('check', { task: 'A new start' })).toMatchObject({
    attempt: '2 of 2',
    next: expect.stringContaining('No attempt is left'),
  });
  project.write({ ...failingProject, 'src/math.js': source('a + b') });
  expect(await call('check')).toMatchObject({ status: 'escalate', codes: ['budget_exhausted'] });
  expect(asked).toEqual([]);

  // The person can check again. Once what passed is committed, it is the base.
  expect((await project.panda('resume')).status).toBe('checks_passed');
  const commit = project.commit();
  expect(await call('check')).toMatchObject({
    codes: ['empty_change'],
    base: expect.stringContaining(commit.slice(0, 7)),
  });
});

test('a misquoted blocker can be mended but not dropped', async () => {
  const project = scenario(calculator);
  const { call } = await connect(project, { args: quickly });
  project.write(fix);
  const { snapshot } = await call('check');
  const review = (found: object) =>
    call('submit_review', { snapshot, summary: 'Read it.', findings: [finding(found)] });
  const dangling = await review({ quote: 'return a.concat(b);' });
  expect(dangling).toMatchObject({
    codes: ['unanchored_blocker'],
    dangling: [expect.stringContaining('is not in')],
  });
  expect((await review({ same_as: dangling.findings[0].id })).codes).toEqual(['blocking_finding']);
});

test("without a dialog, consent and a task file's acceptances wait for the person at the terminal", async () => {
  const project = scenario(failingProject, { a: {} });
  const { call } = await connect(project);
  project.write({ 'test/sum.test.js': null, 'PLAN.md': '# Fix add\n' });
  const waiting = await call('consult', { plan_file: 'PLAN.md' });
  expect(waiting).toMatchObject({
    status: 'awaiting_approval',
    next: expect.stringContaining('Only the user'),
  });
  expect((await call('run', { resume: waiting.run_id })).status).toBe('awaiting_approval');
  expect(project.requests('a')).toEqual([]);
  await project.panda('resume', waiting.run_id);
  expect((await call('inspect', { run_id: waiting.run_id })).status).toBe('advised');

  const task_file = project.task({ accept: { test_changes: ['*'] } });
  expect((await call('consult', { plan_file: task_file })).code).toBe('bad_file');
  expect((await call('preflight', { task_file })).status).toBe('approvable');
  const run = await call('run', { task_file });
  expect(run).toMatchObject({
    status: 'awaiting_approval',
    headline: 'The contract waits for your approval',
  });
  expect((await call('abort', { run_id: run.run_id, reason: 'Not needed' })).status).toBe('aborted');

  const theirs = await project.panda('run', '--task-file', task_file);
  expect((await call('abort', { run_id: theirs.run_id, reason: 'In my way' })).code).toBe('not_yours');
});

test.for([false, true])(
  'the person consents, approves and applies in dialogs (newest protocol: %s)',
  async (modern) => {
    const project = scenario(calculator, { a: {}, writer: { research, implement: writes(fix) } });
    const { call, asked } = await connect(project, { args: quickly, person: () => true, modern });
    const progress: string[] = [];
    const onprogress = ({ message }) => progress.push(message);
    const result = await call('run', { task: 'Make add return the sum' }, { onprogress });
    expect(result).toMatchObject({ status: 'ready', applied: ['src/math.js', 'test/sum.test.js'] });
    expect(asked).toEqual([
      expect.stringContaining('would send the code'),
      expect.stringContaining('Commands that will run\n  node --test'),
      expect.stringContaining('+  return a + b;'),
    ]);
    expect(progress.length).toBeGreaterThan(0);
  },
);

test('changed tests pass only on a yes to their diff, and a no is not asked again', async () => {
  const project = scenario({ ...calculator, ...fix }, { a: {} });
  const { call, asked } = await connect(project, {
    args: [...quickly, ...consent],
    person: (text) => text.includes('add(2, 3), 50'),
  });
  const scaled = (by: number) => ({
    'src/math.js': source(`b === 0 ? a : (a + b) * ${by}`),
    'test/sum.test.js': testFile(['adds', 'add(2, 3)', 5 * by]),
  });
  project.write(scaled(3));
  const refused = await call('check');
  expect(refused).toMatchObject({
    codes: ['original_tests_fail'],
    user: expect.stringContaining('did not agree'),
  });
  await call('inspect');
  expect(asked).toEqual([expect.stringContaining("+test('adds', () => assert.equal(add(2, 3), 15));")]);

  project.write(scaled(10));
  const accepted = await call('check');
  expect(accepted.status).toBe('ready');
  expect(accepted.notes.join()).toContain('accepted after reading them');
  const own = await call('submit_review', { snapshot: accepted.snapshot, summary: 'Fine.', findings: [] });
  expect(own.code).toBe('has_reviewers');
});

test('long work returns its run id and goes on; a cancelled call and a closed client stop it', async () => {
  const project = scenario({ ...calculator, ...sumTest }, { a: { research, ask: { hang: true } } });
  const statusOf = async (...run: string[]) => (await project.panda('inspect', ...run)).status;
  const hasty = await connect(project, { args: [...consent, '--wait', '0'] });
  const { run_id, status, next } = await hasty.call('consult', { question: 'Why does add subtract?' });
  expect([status, next]).toEqual(['running', expect.stringContaining(`inspect with run_id "${run_id}"`)]);
  await expect.poll(() => project.requests('a', 'ask').length, patiently).toBe(1);
  await hasty.client.close();
  await expect.poll(() => statusOf(run_id), patiently).toBe('stopped');

  const { call } = await connect(project);
  const cancel = new AbortController();
  const cancelled = call('run', { resume: run_id }, { signal: cancel.signal }).catch(() => 'cancelled');
  await expect.poll(() => project.requests('a', 'ask').length, patiently).toBe(2);
  project.script('a', { ask: { answer: 'A typing slip.' } });
  cancel.abort();
  expect(await cancelled).toBe('cancelled');

  // The seat hangs until it is stopped, and the run is still stopping when this call arrives.
  expect(await call('run', { resume: run_id })).toMatchObject({
    status: 'advised',
    reviews: [{ summary: 'A typing slip.' }],
  });
});

test('an agent that Panda started as a seat cannot call Panda', async () => {
  const { call } = await connect(scenario(calculator), { env: { PANDA_SEAT: '1' } });
  expect(await call('check')).toMatchObject({ isError: true, code: 'inside_seat' });
});
