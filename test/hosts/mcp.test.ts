import { expect, test } from 'vitest';
import { calculator, finding, fix, quickly, source } from '../support/calculator';
import { connect } from '../support/mcp-client';
import { scenario } from '../support/scenario';

test('the tools are few and small, and none takes an argument that approves or chooses the judge', async () => {
  const { client, call } = await connect(scenario(calculator));
  const { tools } = await client.listTools();
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(10_000);
  expect(
    Object.fromEntries(tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties)])),
  ).toEqual({
    check: ['task', 'kind'],
    submit_review: ['snapshot', 'summary', 'findings', 'resolved'],
    verify_anchors: ['anchors'],
    consult: ['plan', 'plan_file', 'question', 'role', 'follows'],
    preflight: ['task', 'plan_file', 'task_file'],
    run: ['task', 'plan_file', 'task_file', 'resume'],
    inspect: ['run_id'],
    abort: ['run_id', 'reason'],
  });
  for (const extra of [{ accept_test_changes: true }, { base: 'HEAD' }, { kind: 'refactor' }])
    expect(await call('check', extra)).toMatchObject({
      isError: true,
      message: expect.stringMatching(/validation/i),
    });
  expect(await call('inspect')).toMatchObject({ isError: true, code: 'no_run' });

  const { anchors } = await call('verify_anchors', {
    anchors: ['return n / 2;', 'return n * 2;'].map((quote) => ({
      path: 'src/math.js',
      line_start: 1,
      line_end: 1,
      quote,
    })),
  });
  expect(anchors).toMatchObject([
    { verified: true, line_start: 6 },
    { verified: false, problem: 'the quote is not in src/math.js' },
  ]);
});

test("with no seat, the agent's own review blocks until a later one resolves it, and never gives ready", async () => {
  const project = scenario(calculator);
  const { call } = await connect(project, { args: quickly });
  const review = (snapshot: string, more: object = {}) =>
    call('submit_review', { snapshot, summary: 'Read it.', findings: [], ...more });
  project.write(fix);
  const first = await call('check', { task: 'Make add return the sum' });
  expect(first).toMatchObject({ status: 'checks_passed', attempt: '1 of 6' });
  expect(first.next).toContain('submit_review');

  const blocked = await review(first.snapshot, { findings: [finding({ line_start: 9, line_end: 9 })] });
  expect(blocked).toMatchObject({ status: 'escalate', codes: ['blocking_finding'] });
  expect(blocked.findings).toMatchObject([{ at: 'src/math.js:2', by: 'the coding agent (not independent)' }]);
  const resolved = [{ id: blocked.findings[0].id, fixed: true }];

  // No way round: a clean second review, calling it fixed, or ending the run.
  expect((await review(first.snapshot)).codes).toEqual(['blocking_finding']);
  expect((await review(first.snapshot, { resolved })).code).toBe('not_fixed');
  expect((await call('abort', { run_id: first.run_id, reason: 'Start over' })).status).toBe('escalate');

  project.write({ 'src/math.js': source('Number(a) + Number(b)') });
  expect((await review(first.snapshot, { resolved })).code).toBe('outdated');
  const second = await call('check', { task: 'Something else' });
  expect(second).toMatchObject({ run_id: first.run_id, codes: ['blocking_finding'], attempt: '2 of 6' });
  expect((await review(first.snapshot, { resolved })).code).toBe('outdated');
  expect((await review(second.snapshot, { resolved })).status).toBe('checks_passed');

  const { stdout } = await project.spawn('inspect');
  expect(stdout).toContain('the coding agent (not independent): accept');
  expect(stdout).toContain('That review is not independent');
});
