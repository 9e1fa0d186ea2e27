import { expect, it } from 'vitest';
import { calculator, finding, fix, quickly, source, testFile } from '../support/calculator';
import { scenario } from '../support/scenario';

const escape = '\u001b';

it("prints a finding with its place and code, obeys NO_COLOR, and passes on none of a model's escapes", async () => {
  const hostile = finding({
    title: `${escape}]0;owned\u0007${escape}[2JJoins text`,
    detail: 'One.\rReady\n::error::forged\u009b31m',
  });
  const run = scenario(calculator, { a: { review: { verdict: 'revise', findings: [hostile] } } });
  run.write(fix);

  const { stdout, stderr, exitCode } = await run.spawn(
    'review',
    '--privacy-mode',
    'full-context',
    '--fail-on',
    'major',
  );
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/major src\/math\.js:2 +Joins text\n +2 │ return a \+ b;/);
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|^\s*::/mu);
  expect(stderr.split('\n')).toContain('Reviewing: a (scripted)');

  Object.assign(run.env, { FORCE_COLOR: '1' });
  expect((await run.spawn('inspect')).stdout).toContain(`${escape}[31m`);
  Object.assign(run.env, { NO_COLOR: '1' });
  expect((await run.spawn('inspect')).stdout).not.toContain(escape);
});

it('tells failures under the base tests, and the hoped-for ones, from those of the change', async () => {
  const run = scenario(calculator);
  run.write({
    'src/math.js': source('a - b').replace('n / 2', 'n / 4'),
    'test/math.test.js': testFile(['adds zero', 'add(2, 0)', 2], ['halves', 'half(4)', 1]),
  });
  const { stdout, stderr } = await run.spawn('check', '--kind', 'fix', '--accept-test-changes', ...quickly);
  expect(stderr).toContain('Confirming that the new tests fail on the original code');
  expect(stdout).not.toContain('✗');
  const refused = await run.spawn('check', ...quickly);
  expect(refused.stdout).toMatch(/✓ node --test.*\n +✗ .*halves.* \(as it was before the change\)/);
});

it('names the plan so that the next command runs from a subfolder, and tells the seats of that folder', async () => {
  const run = scenario(
    { 'web/a.js': '', 'docs/my plan.md': 'Add a cart.' },
    { a: { research: { anchors: [] } } },
  );
  const review = (plan: string) =>
    run.spawn('review', '--workspace', 'web', '--plan', plan, '--privacy-mode', 'full-context');
  expect((await review('docs/my plan.md')).stdout).toContain("panda run --plan '../docs/my plan.md'");
  expect(run.requests('a', 'review')[0].prompt).toContain('The user works in "web"');
  expect((await review(run.task({}))).stdout).toContain('panda run --plan FILE');
});

it('gives examples in the help', async () => {
  const { stdout, exitCode } = await scenario({}).spawn('check', '--help');
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/Examples:\n +panda check/)]);
});
