import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../../../src/core/digest';
import { openFinding } from '../../../support/step-bench';
import {
  brief,
  calculator,
  check,
  consult,
  fullProfile,
  preflight,
  project,
  run,
  seat,
  taskFile,
  text,
} from './support';

const edited = { 'src/add.js': 'export const add = (a, b) => a + b;\n' };
const shared = project();
shared.write(edited);

const contractOf = async (request: any, profile?: any) => (await shared.prepare(request, profile)).contract;
const names = (contract: any) => contract.seats.map(({ name }) => name);
const plan = (words: string) => ({ text: words, path: null, first_line: 1 });
const question = (words: string) => ({ type: 'question', question: words, role: 'research', history: [] });
const repair = { auto_repair: { enabled: true } };
const nobody = { agents: [] };

test('a task file needs only an objective', async () => {
  const { contract, base } = await shared.prepare(run(taskFile({})));
  expect(contract).toMatchObject({
    goal: 'verdict',
    kind: null,
    checks: { commands: ['npm test'] },
    accept: { test_changes: [], baseline_failures: [], flaky_tests: [], weak_evidence: false },
    researcher: null,
    write: { seat: null, first_draft: false, repair_checks: false, repair_findings: false },
    review: {
      policy: 'unanimous',
      reviews_needed: 2,
      accepts_needed: 2,
      veto: 'open',
      blocking: ['critical', 'major'],
    },
    falsifier: { mode: 'off', seats: [] },
    proof: { run_reproductions: false, probe: false, try_candidates: true, sandbox: 'auto' },
    mutation_policy: { allowed_paths: null, max_changed_files: 20, max_changed_lines: 1000 },
    limits: { cycles: 1, wall_seconds: 3600, cost_usd: null, tokens: null },
    needs_approval: true,
    review_contract: false,
    branch: null,
  });
  expect([names(contract), base.commit]).toEqual([['a', 'b'], shared.git('rev-parse', 'HEAD')]);
});

test.each<[string, any, number, boolean]>([
  ['a check', check({ maxIterations: 5 }), 1, false],
  ['a repair', run(taskFile(repair)), 2, false],
  [
    'a repair of findings',
    run(taskFile({ auto_repair: { enabled: true, allow_review_only_findings: true } })),
    2,
    true,
  ],
  ['a repair under specialists', run(taskFile(repair), { policy: 'specialists' }), 2, true],
  ['a repair under panel', run(taskFile(repair), { policy: 'panel' }), 3, true],
  ['a panel with no repair', run(taskFile({}), { policy: 'panel' }), 1, false],
  ['two repairs', run(taskFile({ ...repair, stop_when: { max_repairs: 2 } })), 3, false],
  [
    'the tighter of two limits',
    run(taskFile({ ...repair, stop_when: { max_repairs: 0, max_verification_cycles: 3 } })),
    1,
    false,
  ],
  [
    'a version 1 file',
    run(taskFile({ schema_version: 1, max_iterations: 3, repair_commands: ['make'] })),
    3,
    false,
  ],
  ['a task', run(text('Fix add')), 6, true],
  ['a task under threshold', run(text('Fix add'), { policy: 'threshold' }), 2, true],
  ['a task under panel', run(text('Fix add'), { policy: 'panel' }), 3, true],
  [
    'max_attempts',
    run(taskFile({ implement: { enabled: true, max_attempts: 4 }, stop_when: { max_repairs: 1 } })),
    4,
    true,
  ],
  [
    '--max-iterations',
    run(taskFile({ implement: { enabled: true, max_attempts: 4 } }), { maxIterations: 10 }),
    10,
    true,
  ],
])('the bounds of %s', async (_, request, cycles, findings) => {
  const { limits, write } = await contractOf(request);
  expect([limits.cycles, write.repair_findings]).toEqual([cycles, findings]);
});

const three = { ...fullProfile, agents: [seat('a'), seat('b'), seat('c')] };
const twins = { agents: [seat('a'), seat('b', { family: 'a', model: 'model-a' })] };

test.each<[string, any, any, string, string]>([
  ['an empty task', run(text(' \n')), fullProfile, 'empty_task', 'The task is empty'],
  ['no task', run(null), fullProfile, 'empty_task', '--task'],
  [
    'an empty plan',
    consult({ type: 'plan', plan: plan('\n') }),
    fullProfile,
    'empty_plan',
    'The plan is empty',
  ],
  ['an empty question', consult(question('')), fullProfile, 'empty_question', 'The question is empty'],
  [
    'a missing task file',
    run({ type: 'file', path: path.join(shared.root, 'no.json') }),
    fullProfile,
    'bad_file',
    'does not exist',
  ],
  ['a consultation with no seat', consult(question('Why?')), nobody, 'no_seat', 'panda setup'],
  [
    'a task with no implementer',
    run(text('Fix')),
    { agents: [seat('a')] },
    'no_seat',
    'needs an implementer',
  ],
  [
    'a backend that no seat has',
    run(taskFile({ auto_repair: { enabled: true, backend: 'codex' } })),
    fullProfile,
    'no_seat',
    '"codex"',
  ],
  ['an unknown reviewer', check({ seats: ['aa'] }), fullProfile, 'no_seat', 'Did you mean "a"?'],
  [
    'writing under advisory-summary',
    run(text('Fix'), { privacyMode: 'advisory-summary' }),
    fullProfile,
    'privacy_mode',
    'sends no source',
  ],
  ['eleven attempts', run(text('Fix'), { maxIterations: 11 }), fullProfile, 'bad_option', 'ceiling of 10'],
  [
    'no attempts',
    run(text('Fix'), { maxIterations: 0 }),
    fullProfile,
    'bad_option',
    '--max-iterations must be at least 1',
  ],
  [
    'four cycles of repair',
    run(taskFile(repair), { maxIterations: 4 }),
    fullProfile,
    'bad_option',
    'ceiling of 3',
  ],
  [
    'a blank test command',
    check({ testCommands: [' '] }),
    fullProfile,
    'bad_option',
    '--test-command must not be empty',
  ],
  ['a threshold above the reviewers', check({ threshold: 3 }), fullProfile, 'bad_panel', 'from 1 to 2'],
  [
    'a threshold under another policy',
    check({ threshold: 1, policy: 'panel' }),
    fullProfile,
    'bad_option',
    'means nothing',
  ],
  [
    'a threshold within one family',
    check({ policy: 'threshold' }),
    twins,
    'bad_panel',
    'both of the family "a"',
  ],
  [
    "a threshold with the writer's family",
    run(text('Fix'), { policy: 'threshold' }),
    { ...three, implementer: seat('w', { family: 'c' }) },
    'bad_panel',
    '"w" and "c"',
  ],
  ['a panel of one', check({ panelSize: 1 }), { agents: [seat('a')] }, 'bad_option', '--panel-size'],
  [
    'multi_model with one model',
    run(taskFile({ review: { policy: 'panel', multi_model: true } })),
    twins,
    'bad_panel',
    'two distinct models',
  ],
  [
    'a name that git refuses',
    run(text('Fix'), { branch: 'my fix' }),
    fullProfile,
    'bad_branch',
    'Try "panda/my-fix"',
  ],
  ['a branch that exists', run(text('Fix'), { branch: 'main' }), fullProfile, 'bad_branch', 'exists'],
])('%s is refused', async (_, request, profile, code, message) => {
  await expect(shared.prepare(request, profile)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});

test('only the profile raises the ceiling on wall time', async () => {
  const request = run(taskFile({ stop_when: { max_wall_seconds: 7200 } }));
  await expect(shared.prepare(request)).rejects.toThrow('past the ceiling of 3600');
  expect((await contractOf(request, { ...fullProfile, max_wall_seconds: 7200 })).limits.wall_seconds).toBe(
    7200,
  );
});

describe('seats', () => {
  test('specialists share seats in turn, and a seat with an axis keeps to it', async () => {
    const agents = [seat('a'), seat('guard', { axis: 'Security' }), seat('b')];
    const { review } = await contractOf(check({ policy: 'specialists' }), { agents });
    expect(review).toMatchObject({ reviews_needed: 4, accepts_needed: 0, veto: 'open' });
    expect(review.reviewers.map(({ id }) => id)).toEqual([
      'guard:security',
      'a:performance',
      'b:maintainability',
      'a:project patterns',
    ]);
    expect(names(await contractOf(check({ axes: ['security'] }), { agents }))).toEqual(['guard']);
  });

  test('a panel seats three, of different families where it can, and checks claims', async () => {
    const agents = [seat('a'), seat('a2', { family: 'a' }), seat('b'), seat('c')];
    const { review, falsifier } = await contractOf(check({ policy: 'panel' }), {
      agents,
      falsifier: seat('f'),
    });
    expect(review).toMatchObject({
      reviews_needed: 2,
      accepts_needed: 0,
      veto: 'checked',
      adversarial: true,
    });
    expect(review.reviewers.map(({ seat: name }) => name)).toEqual(['a', 'b', 'c']);
    expect(falsifier).toMatchObject({ mode: 'on_blocking_findings', seats: ['f', 'a', 'a2', 'b', 'c'] });
  });

  test('a threshold is a majority unless given', async () => {
    expect((await contractOf(check({ policy: 'threshold' }), three)).review).toMatchObject({
      reviews_needed: 2,
      accepts_needed: 2,
      veto: 'reproduced',
    });
    expect((await contractOf(check({ threshold: 1 }), three)).review).toMatchObject({
      policy: 'threshold',
      accepts_needed: 1,
    });
  });

  test.each<[string, any, any, string[], string | null]>([
    ['a review of a change', consult({ type: 'change', plan: null }), fullProfile, ['a', 'b'], null],
    ['a plan', consult({ type: 'plan', plan: plan('Add') }), fullProfile, ['a', 'b', 'writer'], 'writer'],
    ['a question', consult(question('Why?'), { seats: ['b'] }), { agents: three.agents }, ['b'], 'b'],
    [
      'a private question',
      consult(question('Why?'), { privacyMode: 'advisory-summary' }),
      fullProfile,
      ['a', 'b'],
      null,
    ],
    [
      'a task',
      run(text('Fix')),
      { ...fullProfile, researcher: seat('r'), falsifier: seat('f') },
      ['a', 'b', 'writer', 'r'],
      'r',
    ],
    ['--no-review', check({ noReview: true, policy: 'panel' }), fullProfile, [], null],
    ['a check with no seat', check(), nobody, [], null],
    [
      'repair steps with no seat',
      run(taskFile({ ...repair, repair_steps: [{ command: 'make' }] })),
      nobody,
      [],
      null,
    ],
    [
      'repair commands alone',
      run(taskFile({ repair_commands: ['make'] }), { privacyMode: 'advisory-summary' }),
      fullProfile,
      ['a', 'b'],
      null,
    ],
    [
      '--offline',
      run(text('Fix'), { offline: true }),
      fullProfile,
      ['stand-in-1', 'stand-in-2', 'stand-in-writer'],
      null,
    ],
  ])('%s names only the seats that it may call', async (_, request, profile, seats, researcher) => {
    const contract = await contractOf(request, profile);
    expect([names(contract), contract.researcher]).toEqual([seats, researcher]);
    expect(contract.review.stand_in).toBe(request.options.offline === true);
  });

  test('auto_repair.backend picks that seat', async () => {
    const profile = { ...fullProfile, agents: [seat('a'), { name: 'codex', backend: 'codex' }] };
    const { write } = await contractOf(
      run(taskFile({ auto_repair: { enabled: true, backend: 'codex' } })),
      profile,
    );
    expect(write.seat).toBe('codex');
  });
});

test('only a run needs approval, and only a preflight has its contract reviewed', async () => {
  expect(await contractOf(check())).toMatchObject({
    goal: 'verdict',
    needs_approval: false,
    review_contract: false,
  });
  expect(await contractOf(preflight(text('Fix')))).toMatchObject({
    goal: 'contract',
    needs_approval: false,
    review_contract: true,
  });
});

test('a first draft is judged against the starting snapshot', async () => {
  const { base, snapshot } = await shared.prepare(run(text('Fix add')));
  expect(base).toMatchObject({ tree: snapshot.tree, commit: null });
});

test('a branch is named from the task, and never like one that exists', async () => {
  const request = run(text('Fix `add()`: café & 合計!\nMore.'), { branch: true });
  expect((await contractOf(request)).branch).toBe('panda/fix-add-café-合計');
  shared.git('branch', 'panda/fix-add-café-合計');
  expect((await contractOf(request)).branch).toBe('panda/fix-add-café-合計-2');
});

test('an empty diff is nothing to review, and a check needs a test command', async () => {
  const bare = project({ 'notes.txt': 'x' });
  await expect(bare.prepare(consult({ type: 'change', plan: null }))).rejects.toMatchObject({
    code: 'nothing_to_review',
  });
  await expect(bare.prepare(check())).rejects.toMatchObject({ code: 'no_test_command' });
  bare.write(calculator);
  expect((await bare.prepare(check())).contract.checks.commands).toEqual(['npm test']);
});

describe('the project file', () => {
  const config = (settings: object, folder = '.') => ({
    [`${folder}/.panda/config.json`]: JSON.stringify(settings),
  });

  test('is read from the base, under the task and the flags', async () => {
    const defaults = {
      verification_commands: ['make test'],
      kind: 'fix',
      branch: true,
      review: { scores: true },
      ...repair,
    };
    const repo = project({ ...calculator, ...config(defaults) });
    repo.write(
      config({ verification_commands: ['true'], no_check_paths: ['**'], accept: { weak_evidence: true } }),
    );

    const { contract, notes } = await repo.prepare(check());
    expect(contract).toMatchObject({
      checks: { commands: ['make test'], no_check_paths: [] },
      accept: { weak_evidence: false },
      write: { seat: null, repair_checks: false },
      branch: null,
    });
    expect(notes).toEqual([expect.stringContaining('.panda/config.json differs from HEAD')]);

    const task = taskFile({
      kind: 'feature',
      verification_commands: ['make all'],
      review: { instructions: 'Be brief.' },
    });
    expect(
      (await repo.prepare(run(task, { testCommands: ['make one'], branch: false }))).contract,
    ).toMatchObject({
      kind: 'feature',
      checks: { commands: ['make one'] },
      review: { scores: true, instructions: 'Be brief.' },
      write: { seat: 'writer' },
      branch: null,
    });
    expect((await repo.prepare(run(task))).contract.branch).toBe('panda/make-add-return-the-sum');
  });

  test('in a subfolder, paths start at the root and the outer exclusions still hold', async () => {
    const repo = project(
      {
        'app/package.json': calculator['package.json'],
        ...config({ excluded_paths: ['secrets/'], verification_commands: ['make everything'] }),
        ...config({ excluded_paths: ['keys/*.pem'], carry_files: ['../.env'] }, 'app'),
      },
      'app',
    );
    const task = taskFile({
      required_files: [path.join(repo.root, 'app/README.md')],
      accept: { test_changes: ['*', 'test/old.js'] },
      mutation_policy: { allowed_paths: ['.\\src\\', '.'] },
    });
    expect((await repo.prepare(run(task))).contract).toMatchObject({
      excluded_paths: ['secrets/', 'app/keys/*.pem'],
      required_files: ['app/README.md'],
      checks: { commands: ['npm test'], carry_files: ['.env'] },
      accept: { test_changes: ['*', 'app/test/old.js'] },
      mutation_policy: { allowed_paths: ['app/src/', 'app'] },
    });
  });

  test('keeps a newly excluded file from seats, unless the change would hide itself with it', async () => {
    const repo = project({ ...calculator, 'secrets/a.txt': 'x' });
    repo.write({ ...edited, ...config({ excluded_paths: ['/secrets', 'src/'] }) });
    expect((await repo.prepare(check())).contract.excluded_paths).toEqual(['secrets']);

    const oldCommit = { ...consult({ type: 'change', plan: null }), target: { type: 'commit', ref: 'HEAD' } };
    expect((await repo.prepare(oldCommit)).contract.excluded_paths).toEqual(['secrets', 'src/']);
  });

  test('cannot make a check carry a file from outside the repository', async () => {
    const repo = project({ ...calculator, ...config({ carry_files: ['../elsewhere/.env'] }) });
    await expect(repo.prepare(check())).rejects.toThrow('outside the workspace');
  });
});

test('reports, the output folder and the task file are never part of the change, and new source always is', async () => {
  const repo = project();
  repo.write({
    'task.json': '{"objective":"x"}',
    'out/anything.txt': 'x',
    'junit.xml': 'x',
    'src/new.js': 'x',
    'journal.jsonl': 'x',
  });
  const task = { type: 'file', path: path.join(repo.root, 'task.json') };
  const changed = async (options: object) => {
    const { workspace, base, snapshot } = await repo.prepare(run(task, options));
    return (await workspace.changes(base.tree, snapshot.tree)).map((change) => change.path);
  };
  expect(await changed({ outputDir: path.join(repo.root, 'out'), junitXml: ['*.xml'] })).toEqual([
    'journal.jsonl',
    'src/new.js',
  ]);
  expect(await changed({ outputDir: repo.root, junitXml: ['**'] })).toEqual([
    'out/anything.txt',
    'src/new.js',
  ]);
  await expect(changed({ outputDir: path.join(repo.root, 'src') })).rejects.toThrow('folder of its own');
});

describe('a supplied summary', () => {
  const repo = project();
  repo.write(edited);
  function withSummary(changed_files: string[], artifact = {}) {
    const content = JSON.stringify({
      schema_version: 1,
      artifact_kind: 'implementation_summary',
      objective: 'Add',
      behavior_changes: [],
      changed_files,
      tests: [],
      risks: [],
    });
    repo.write({ 'summary.json': content });
    return repo.prepare(
      run(
        taskFile({
          implementation_summary_artifact: { path: 'summary.json', sha256: sha256(content), ...artifact },
        }),
      ),
    );
  }

  test('is taken when it matches', async () => {
    expect((await withSummary(['./src/add.js'])).contract.summary).toMatchObject({
      provenance_mode: 'scratch',
      content: { changed_files: ['src/add.js'] },
    });
    expect(
      (await withSummary(['src/add.js', 'summary.json'], { provenance_mode: 'tracked' })).contract
        .by_products,
    ).toEqual([]);
  });

  test.each([
    [['src/add.js'], { sha256: '0'.repeat(64) }, 'does not have the sha256'],
    [[], {}, 'leaves out src/add.js'],
    [['src/add.js', 'src/other.js'], {}, 'lists src/other.js, which did not change'],
  ])('is refused when it does not (%j)', async (files, artifact, message) => {
    await expect(withSummary(files, artifact)).rejects.toMatchObject({
      code: 'summary_mismatch',
      message: expect.stringContaining(message),
    });
  });
});

describe('a task from an earlier run', () => {
  const finding = openFinding({ path: 'src/add.js', quote: 'add = (a, b) => a - b' });
  const thePlan = plan('# Fix add\n\n## Non-goals\n- Division\n');

  test('a plan carries its open risks, and its research while the quotes stand', async () => {
    const repo = project();
    const consultation = await repo.prepare(consult({ type: 'plan', plan: thePlan }));
    const earlier = {
      state: { ...consultation.state(), brief },
      findings: [finding, { ...finding, title: 'No', state: 'dismissed' }],
    };
    const prepare = (used = thePlan) =>
      repo.prepare(run({ type: 'plan', plan: used, consultation: 'r1' }), fullProfile, earlier);

    repo.write({ 'src/add.js': `\n\n${calculator['src/add.js']}` });
    const { contract, seed } = await prepare();
    expect(contract).toMatchObject({
      objective: 'Fix add',
      non_goals: ['Division'],
      plan_reminders: ['Subtracts: It should add.'],
      subject: { type: 'change', plan: thePlan },
      researcher: null,
    });
    expect(seed).toMatchObject([{ type: 'research_finished', brief: { anchors: [{ line_start: 4 }] } }]);

    const again = { contract: { researcher: 'writer' }, seed: [] };
    expect(await prepare(plan('# Something else'))).toMatchObject(again);
    repo.write(edited);
    expect(await prepare()).toMatchObject(again);
  });

  test('findings become a small contract that names a reproduction’s test', async () => {
    const repo = project();
    const reproduced = {
      ...finding,
      reproduction: { path: 'test/sum.test.js', content: 'the test' },
      reproduction_result: { outcome: 'reproduced' },
    };
    const dangling = { ...finding, id: 'f2', anchor: { ...finding.anchor, verified: false } };
    const earlier = {
      state: (await repo.prepare(check({ testCommands: ['make test'] }))).state(),
      findings: [reproduced, dangling],
    };
    const prepare = (...ids: string[]) =>
      repo.prepare(run({ type: 'findings', run: 'r1', ids }), fullProfile, earlier);

    const { contract } = await (await prepare('f1')).drafted();
    expect(contract).toMatchObject({
      objective: 'Fix: Subtracts',
      kind: 'fix',
      researcher: null,
      required_files: ['test/sum.test.js'],
      plan_reminders: [expect.stringContaining('the test')],
      checks: { commands: ['make test'] },
      write: { first_draft: true },
      mutation_policy: {
        allowed_paths: ['src/add.js', 'src/*.{test,spec}.*', 'test/'],
        max_changed_files: 6,
      },
    });
    await expect(prepare('f2')).rejects.toThrow('no verified code');
    await expect(prepare('f9')).rejects.toThrow('no finding "f9"');
    repo.write(edited);
    await expect(prepare('f1')).rejects.toThrow('no longer in src/add.js');
  });
});
