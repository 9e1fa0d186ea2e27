// Findings outlast their runs, and attempts are kept apart. The seats are scripted.
import { expect, test } from 'vitest';
import { calculator, finding, fix, quickly, source, testFile, writes } from '../support/calculator';
import { attempt, implementing, loop } from '../support/loop';
import { scenario } from '../support/scenario';

const reproduction = { path: 'test/text.test.js', content: testFile(['adds text', "add('1', '2')", 3]) };
const joined = finding({ reproduction });
const odd = finding({
  title: 'Odd numbers give fractions',
  line_start: 6,
  line_end: 6,
  quote: 'return n / 2;',
});

async function reviewed(...flags: string[]) {
  const run = scenario(calculator, { a: { review: { verdict: 'revise', findings: [joined, odd] } } });
  run.write(fix);
  const result = await run.panda('review', ...flags);
  const states = async () =>
    Object.fromEntries(
      (await run.panda('findings')).findings.map(({ title, state }) => [title.split(' ')[0], state]),
    );
  return { ...run, result, states };
}

test('a review runs the tests that reviewers attach, and only such a test closes its finding', async () => {
  const { result, script, write, panda, states } = await reviewed('--run-reproductions');
  expect(result.findings.find(({ title }) => title === joined.title).reproduced).toBe(true);

  script('a', { review: { resolved: 'all' } });
  write({ 'src/math.js': source('b + a') });
  expect((await panda('check', ...quickly)).status).not.toBe('ready');
  expect((await states()).Strings).toBe('open');
  write({ 'src/math.js': source('Number(a) + Number(b)') });
  const { run_id } = await panda('check', '--no-review', ...quickly);
  expect((await panda('findings')).findings).toContainEqual(
    expect.objectContaining({ title: joined.title, state: 'fixed', ended_in: run_id }),
  );
});

test('findings stay through other runs, belong to their branch, and end as dismissed or outdated', async () => {
  const { panda, states, git, write, result } = await reviewed();
  await panda('ask', 'Why?');
  await panda('check', '--no-review', ...quickly);
  expect(await states()).toEqual({ Strings: 'open', Odd: 'open' });
  git('checkout', '-qb', 'other');
  expect(await states()).toEqual({});
  git('checkout', '-q', 'main');

  await panda(
    'dismiss',
    result.findings.find(({ title }) => title === joined.title).id,
    '--reason',
    'Only numbers.',
  );
  write({ 'src/math.js': source('a + b').replace('n / 2', 'Math.floor(n * 0.5)') });
  await panda('check', '--no-review', ...quickly);
  expect(await states()).toEqual({ Strings: 'dismissed', Odd: 'outdated' });
});

test('a grave finding follows its code to a new branch, and a review that is silent on it does not say ready', async () => {
  const { panda, script, git, write } = await reviewed();
  git('checkout', '-qb', 'other');
  write({ 'NOTES.md': 'More.\n' });
  script('a', { review: {} });
  const { status, headline } = await panda('check', ...quickly);
  expect([status, headline]).toEqual([
    'checks_passed',
    expect.stringContaining('1 earlier finding is still open'),
  ]);
});

test("the best attempt is shown with its own failures, the other on request, and the task's test is not offered for tolerance", async () => {
  const worse = writes({ 'src/math.js': source('7').replace('n / 2', 'n') });
  const run = loop([attempt('a - b - 0'), worse], {}, { 'test/sum.test.js': fix['test/sum.test.js'] });
  const result = await run.go({ implement: { enabled: true, max_attempts: 2 } });
  expect(result.headline).toMatch(/1 test still fails.*attempt 1 of 2, the best/);
  expect(JSON.stringify(result.reasons)).not.toMatch(/halves|tolerate/);
  expect(JSON.stringify((await run.panda('inspect', '--attempt', '2')).reasons)).toContain('halves');
  expect((await run.spawn('inspect', '--attempt', '2', '--diff')).stdout).toContain('return 7;');
});

test('a note holds for every later attempt, and the reviewers see it', async () => {
  const run = loop([attempt('a - b - 0'), attempt('a * b'), attempt('b + a')]);
  await run.go({ implement: { enabled: true, max_attempts: 1 } });
  await run.panda('resume', '--send-back', 'Keep the two names');
  await run.panda('resume', '--send-back', 'Add them');
  expect(run.written()[2].prompt).toMatch(/Keep the two names[^]*Add them/);
  expect(run.reviewed()[0].prompt).toContain('Keep the two names');
});

test('a file outside the contract can be allowed by a new approval or done without, unless it is protected', async () => {
  const wanting = async (file: string) => {
    const run = loop([attempt('a + b', { [file]: '{}\n' }), attempt('b + a')]);
    const result = await run.go({ ...implementing, mutation_policy: { allowed_paths: ['src/', 'test/'] } });
    expect(result.codes).toEqual(['mutation_limit']);
    return run;
  };
  const allowed = await wanting('rates.json');
  expect((await allowed.panda('resume', '--widen')).status).toBe('awaiting_approval');
  expect((await allowed.panda('resume', '--yes')).applied).toContain('rates.json');

  const refused = await wanting('.panda/config.json');
  expect((await refused.panda('resume', '--widen')).exit).toBe(2);
  expect(await refused.panda('resume', '--keep-within')).toMatchObject({
    status: 'ready',
    applied: ['src/math.js', 'test/sum.test.js'],
  });
});
