import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { editContract } from '../../../../src/core/contract/edit';
import { guardrailsOf } from '../../../../src/core/contract/guardrails';
import { digest } from '../../../../src/core/digest';
import { brief, calculator, project, run, taskFile, text } from '../../runtime/config/support';

const researched = { type: 'research_finished', brief } as const;
const shared = project();
const fromTask = async (task: object = {}) =>
  (await shared.prepare(run(taskFile({ implement: { enabled: true }, ...task })))).drafted(researched);
const allowing = (...allowed_paths: string[]) => ({ mutation_policy: { allowed_paths } });
const verdicts = ({ preview }) => preview.guardrails.map(({ level, code }) => `${level} ${code}`);

test('research fills the open fields, and the task’s own stay', async () => {
  const state = await fromTask();
  expect(state.contract).toMatchObject({
    kind: 'fix',
    acceptance_criteria: brief.acceptance_criteria,
    ...allowing('src/add.js', 'src/*.{test,spec}.*', 'test/'),
  });
  expect(verdicts(state)).toEqual([]);

  const own = { kind: 'refactor', acceptance_criteria: ['Mine'], ...allowing('src/') };
  expect((await fromTask(own)).contract).toMatchObject(own);
});

test('drafting again changes nothing that the user edited or emptied', async () => {
  const prepared = await shared.prepare(run(text('Fix add')));
  const first = await prepared.drafted(researched);
  const contract = editContract(
    first.contract,
    { kind: null, acceptance_criteria: [' '], allowed_paths: ['src\\other.js', ''] },
    3600,
  );
  expect(contract).toMatchObject({ kind: null, acceptance_criteria: [], ...allowing('src/other.js') });
  expect((await prepared.drafted({ type: 'contract_edited', contract })).contract).toEqual(contract);
});

test.each<[object, string[]]>([
  [{ verification_commands: [] }, ['block no_verifier']],
  [{ verification_commands: ['npm test', 'npm run lint || true'] }, ['block verifier_cannot_fail']],
  [allowing('src/../../x'), ['block path_outside_workspace']],
  [allowing('/elsewhere'), ['block path_outside_workspace']],
  [allowing('~/x'), ['block path_outside_workspace']],
  [allowing('C:\\x'), ['block path_outside_workspace']],
  [allowing('{src,..}/x'), ['block path_outside_workspace']],
  [{ carry_files: ['../.env'] }, ['block path_outside_workspace']],
  [{ repair_steps: [{ command: 'make', report_artifact: '../r.json' }] }, ['block path_outside_workspace']],
  [allowing('.git/hooks/'), ['block protected_path']],
  [allowing('./.PANDA'), ['block protected_path']],
  [allowing(), ['block empty_scope']],
  [allowing('.github/', '.gitignore', 'app/[...slug]/*.js'), []],
  [{ setup_commands: ['rm -rf build'] }, ['warn risky_command']],
  [allowing('package.json'), ['warn runner_configuration_in_scope']],
  [allowing('**'), ['warn wide_scope', 'warn runner_configuration_in_scope']],
])('the guardrails on %j', async (task, expected) => {
  expect(verdicts(await fromTask(task))).toEqual(expected);
});

test('a required sandbox blocks only where there is none', async () => {
  const { contract } = await fromTask({ proof: { sandbox: 'required' } });
  const around = {
    folder: '',
    files: [],
    in_scope: [],
    tests_in_scope: [],
    runner_files_in_scope: [],
    edits_in_scope: [],
    risks: [],
  };
  const codes = (available: boolean) =>
    guardrailsOf(contract, { ...around, sandbox: { available, detail: '' } } as any).map(({ code }) => code);
  expect([codes(false), codes(true)]).toEqual([['sandbox_unavailable'], []]);
});

test('the user’s own edits in scope warn only when Panda writes the change, and no command runs', async () => {
  const repo = project();
  repo.write({ 'src/add.js': `${calculator['src/add.js']}// mine\n`, 'src/other.js': '' });
  const writing = await (
    await repo.prepare(run(text('Fix add'), { testCommands: ['touch ran && npm test'] }))
  ).drafted(researched);
  expect(writing.preview?.guardrails).toMatchObject([
    { code: 'uncommitted_edits_in_scope', message: expect.stringContaining('edits to src/add.js are') },
  ]);
  expect(existsSync(path.join(repo.root, 'ran'))).toBe(false);

  const repairing = await (await repo.prepare(run(taskFile({ auto_repair: { enabled: true } })))).drafted();
  expect(verdicts(repairing)).toEqual([]);
  expect(repairing.contract.mutation_policy.allowed_paths).toEqual(
    expect.arrayContaining(['src/add.js', 'src/other.js']),
  );
});

test('minutes are expected only once a run of the same commands has been timed', async () => {
  const task = { verification_commands: ['node --test'] };
  expect((await fromTask(task)).preview?.expected_minutes).toBeNull();
  await shared.cache.put(`suite-duration:${digest(task.verification_commands)}`, 20 * 60_000);
  const { expected_runs, expected_minutes, coach } = (await fromTask(task)).preview!;
  expect(expected_minutes).toBe(20 * expected_runs);
  expect(coach.find(({ topic }) => topic === 'stop_rules')).toMatchObject({ rating: 'weak' });
});

test('the coach rates seven topics, and following its edits leaves none weak', async () => {
  const task = {
    implement: { enabled: true, max_attempts: 1 },
    verification_commands: ['npm test', 'true'],
    mutation_policy: { allowed_paths: ['.'], max_changed_lines: 9000 },
    proof: { sandbox: 'off' },
  };
  const prepared = await shared.prepare(run(taskFile(task)));
  let state = await prepared.drafted(researched);
  const ratings = () => Object.fromEntries(state.preview!.coach.map(({ topic, rating }) => [topic, rating]));
  expect(ratings()).toEqual({
    scope: 'good',
    boundaries: 'weak',
    verifiers: 'weak',
    repair_bounds: 'weak',
    stop_rules: 'fair',
    privacy: 'fair',
    maintainability: 'fair',
  });
  for (let round = 0; round < 2; round++) {
    const contract = state.preview!.coach.reduce(
      (edited, { edit }) => editContract(edited, edit ?? {}, 3600),
      state.contract,
    );
    state = await prepared.drafted({ type: 'contract_edited', contract });
  }
  expect([new Set(Object.values(ratings())), verdicts(state)]).toEqual([new Set(['good']), []]);
});

describe('an edit', async () => {
  const writing = (await shared.prepare(run(text('Fix add')))).contract;
  const repairing = (await shared.prepare(run(taskFile({ auto_repair: { enabled: true } })))).contract;
  const judging = (await shared.prepare(run(taskFile({})), { agents: [] })).contract;

  test('may reach a ceiling', () => {
    const { limits } = editContract(
      writing,
      { max_cycles: 10, max_wall_seconds: 7200, max_cost_usd: 0.5 },
      7200,
    );
    expect(limits).toEqual({ cycles: 10, wall_seconds: 7200, cost_usd: 0.5, tokens: null });
  });

  test.each([
    [{ max_cycles: 11 }, writing, 'ceiling of 10'],
    [{ max_cycles: 4 }, repairing, 'ceiling of 3'],
    [{ max_cycles: 2 }, judging, 'allows no repair'],
    [{ max_wall_seconds: 3601 }, writing, 'ceiling of 3600'],
    [{ max_changed_files: 0 }, writing, 'whole number'],
    [{ max_changed_lines: 1.5 }, writing, 'whole number'],
    [{ max_tokens: NaN }, writing, 'max_tokens'],
    [{ max_cost_usd: 0 }, writing, 'more than 0'],
    [{ objective: ' ' }, writing, 'objective is empty'],
    [{ review_contract: true }, judging, 'no reviewer'],
  ])('of %j is refused', (edit, contract, message) => {
    expect(() => editContract(contract, edit, 3600)).toThrow(message);
  });
});
