import { chooseSeats } from '../../core/advice';
import { contractSchema, type CheckRules, type Contract } from '../../core/contract';
import { ceilings } from '../../core/contract/edit';
import { pathGuardrails } from '../../core/contract/guardrails';
import { InputError } from '../../core/errors';
import type { Brief } from '../../core/findings/review';
import type { Base, Snapshot, TreeId } from '../../core/snapshot';
import { listed } from '../../core/wording';
import type { Workspace } from '../../ports/workspace';
import type { Profile } from '../profile';
import type { RunRequest } from '../request';
import { authorityOf, cyclesOf } from './authority';
import { ignoredPaths } from './by-products';
import type { EarlierRun } from './carry-over';
import { optionSettings } from './options';
import { readProject } from './project-file';
import { benchOf, falsifierRules, noSeat, reviewRules } from './seating';
import { layered, type Settings } from './settings';
import { readSummary } from './summary-file';
import { pullRequestOf, subjectOf, taskOf, type Task } from './task';
import type { Redact } from '../../core/secrets';
import { withoutSecrets } from './own-words';

type Commands = Pick<
  CheckRules,
  'commands' | 'build_commands' | 'setup_commands' | 'static_commands' | 'projects'
>;

export interface RunSources {
  workspace: Workspace;
  profile: Profile;
  redact: Redact;
  detect: (tree: TreeId, changed: string[] | null) => Promise<Commands>;
  earlier: (runId: string) => Promise<EarlierRun>;
}

export interface Start {
  base: Base;
  snapshot: Snapshot;
  /** Of the commits that the change holds. */
  messages?: string[];
}

export interface Built {
  /** Without the user's grants and the branch's name, which a run may add to an approved contract. */
  contract: Contract;
  base: Base;
  brief: Brief | null;
  branch: Settings['branch'];
  notes: string[];
}

const goals = { consult: 'advice', preflight: 'contract', check: 'verdict', run: 'verdict' } as const;

export async function buildContract(request: RunRequest, start: Start, sources: RunSources): Promise<Built> {
  const { workspace, profile, earlier } = sources;
  const { options, workflow } = request;
  const { tree } = start.snapshot;
  const wallCeiling = profile.max_wall_seconds ?? ceilings.wall_seconds;

  const flags = optionSettings(options, workspace);
  const task = await taskOf(request, { workspace, start: tree, wallCeiling, earlier });
  const { base, project } = await groundRules(request, task, start, workspace, wallCeiling);
  const settings = forSubject(task, layered(project.settings, task.settings, flags));
  const seating = seat(request, task, settings, profile);
  const { write, review } = seating.fields;
  const { proof, accept, mutation_policy: policy, stop_when: stop } = settings;
  const artifact = settings.implementation_summary_artifact;

  const contract = contractSchema.parse({
    goal: goals[workflow],
    subject: subjectOf(request, task, start),
    objective: settings.objective ?? '',
    non_goals: settings.non_goals ?? [],
    constraints: settings.constraints ?? [],
    plan_reminders: settings.plan_reminders ?? [],
    acceptance_criteria: settings.acceptance_criteria ?? [],
    kind: settings.kind ?? null,
    required_files: settings.required_files ?? [],
    checks: {
      ...(await commandsOf(request, settings, [base.tree, tree], write.first_draft, sources)),
      carry_files: settings.carry_files ?? [],
      junit_xml: settings.junit_xml ?? [],
      test_paths: settings.test_paths ?? [],
      no_check_paths: settings.no_check_paths ?? [],
      timeout_seconds: settings.timeout_seconds ?? null,
    },
    excluded_paths: settings.excluded_paths ?? [],
    by_products: await ignoredPaths(request, workspace),
    task_digest: task.digest,
    accept: {
      test_changes: accept?.test_changes ?? [],
      baseline_failures: accept?.baseline_failures ?? [],
      flaky_tests: accept?.flaky_tests ?? [],
      weak_evidence: accept?.weak_evidence ?? false,
    },
    privacy_mode: options.privacyMode ?? 'full-context',
    ...seating.fields,
    review_contract: workflow === 'preflight' && review.reviewers.length > 0,
    proof: {
      run_reproductions: pullRequestOf(request) === null && (proof?.run_reproductions ?? false),
      probe: proof?.probe ?? false,
      try_new_tests: proof?.try_new_tests ?? true,
      measure_lines: proof?.require_tested_lines === true || (proof?.measure_lines ?? true),
      require_tested_lines: proof?.require_tested_lines ?? false,
      try_candidates: proof?.try_candidates ?? true,
      sandbox: proof?.sandbox ?? 'auto',
      allow_ports: proof?.allow_ports ?? [],
    },
    ...(task.pin && { pin: task.pin }),
    summary: artifact
      ? await readSummary(workspace, artifact, await workspace.changes(base.tree, tree))
      : null,
    mutation_policy: {
      allowed_paths: policy?.allowed_paths ?? null,
      max_changed_files: policy?.max_changed_files ?? 20,
      max_changed_lines: policy?.max_changed_lines ?? 1000,
      allow_binary_changes: policy?.allow_binary_changes ?? false,
      allow_symlink_changes: policy?.allow_symlink_changes ?? false,
    },
    limits: {
      cycles: cyclesOf(write, review.policy, [project.settings, task.settings], options.maxIterations),
      wall_seconds: stop?.max_wall_seconds ?? wallCeiling,
      cost_usd: stop?.max_cost_usd ?? null,
      tokens: stop?.max_tokens ?? null,
    },
    needs_approval: workflow === 'run',
    branch: null,
  } satisfies Contract);

  // A check has no preview in which a guardrail could stop it.
  const [stray] = workflow === 'check' ? pathGuardrails(contract, '') : [];
  if (stray) throw new InputError('bad_file', stray.message);
  const notes = [...project.notes, ...task.notes, ...seating.notes, ...projectNotes(contract.checks)];
  return {
    contract: await withoutSecrets(contract, sources.redact),
    base,
    brief: task.brief,
    branch: settings.branch,
    notes,
  };
}

function projectNotes({ projects }: CheckRules): string[] {
  if (!projects || projects.ran.join() === '') return [];
  const names = (folders: string[]): string =>
    listed(
      folders.map((folder) => folder || 'the root'),
      12,
    );
  const rest =
    projects.left_out.length > 0
      ? ` Left out, since the change does not concern them: ${names(projects.left_out)}.`
      : '';
  return [`Projects tested: ${names(projects.ran)}.${rest}`];
}

/** The base, and the project's defaults there. Panda's own change is judged against the starting snapshot. */
async function groundRules(
  { workflow }: RunRequest,
  task: Task,
  { base, snapshot: { tree } }: Start,
  workspace: Workspace,
  wallCeiling: number,
): Promise<{ base: Base; project: Awaited<ReturnType<typeof readProject>> }> {
  const starting: Base = { tree, commit: null, label: 'your files before the run', empty: false };
  const ownChange = task.settings.implement?.enabled;
  // A plan or a question has no change that could bend the rules.
  if (task.subject.type !== 'change')
    return { base, project: await readProject(workspace, starting, tree, wallCeiling) };

  const project = await readProject(workspace, ownChange ? starting : base, tree, wallCeiling);
  const mayDraft = workflow === 'run' || workflow === 'preflight';
  return { base: mayDraft && (ownChange ?? project.settings.implement?.enabled) ? starting : base, project };
}

/** A question is put to each seat once; a project's policy for code does not apply to it. */
function forSubject({ subject }: Task, settings: Settings): Settings {
  if (subject.type !== 'question') return settings;
  return { ...settings, review: { instructions: settings.review?.instructions }, falsifier: undefined };
}

function seat(
  request: RunRequest,
  task: Task,
  settings: Settings,
  profile: Profile,
): { fields: Pick<Contract, 'seats' | 'researcher' | 'write' | 'review' | 'falsifier'>; notes: string[] } {
  const { options, workflow } = request;
  const everyone = benchOf(profile, options, settings);
  const bench = options.noReview && workflow !== 'consult' ? { ...everyone, agents: [] } : everyone;
  if (workflow === 'consult' && bench.agents.length === 0) {
    throw noSeat('There is no reviewer to ask.').advising('set_up_seats');
  }
  const { write, writer, notes } = authorityOf(request, bench, settings, task.settings);
  const panel = reviewRules(bench, settings, writer, Boolean(options.seats?.length));
  const falsifier = falsifierRules(bench, settings, panel.rules);
  // A follow-up to named reviewers goes to them alone.
  const replies =
    task.subject.type === 'question' && task.subject.history.length > 0 && options.seats?.length;
  const researches =
    !replies &&
    (task.subject.type !== 'change' || write.first_draft) &&
    !task.brief &&
    options.privacyMode !== 'advisory-summary';
  const researcher = researches ? (bench.researcher?.name ?? null) : null;

  if (bench.standIn) {
    notes.push(
      'Offline: scripted stand-ins hold every seat. They read and write nothing, so this run cannot be ready.',
    );
  } else if (bench.agents.length === 0 && !options.noReview) {
    notes.push(`No reviewer is set up, so only the checks judge this change. ${chooseSeats}`);
  }
  const called = [
    researcher,
    write.seat,
    ...panel.rules.reviewers.map(({ seat: name }) => name),
    ...falsifier.seats,
  ];
  return {
    fields: {
      seats: bench.all.filter(({ name }) => called.includes(name)),
      researcher,
      write,
      review: panel.rules,
      falsifier,
    },
    notes: [...notes, ...panel.notes],
  };
}

/** Whoever names the test commands also names what comes before them, so nothing runs that they did not ask for. */
async function commandsOf(
  request: RunRequest,
  settings: Settings,
  trees: [base: TreeId, snapshot: TreeId],
  unwritten: boolean,
  { detect, workspace }: RunSources,
): Promise<Commands> {
  let found: Commands = {
    commands: settings.verification_commands ?? [],
    setup_commands: [],
    build_commands: [],
  };
  const { workflow } = request;
  // A review runs them only for a reviewer's test, and never on a pull request's code.
  if (workflow === 'consult' && (request.subject.type !== 'change' || pullRequestOf(request) !== null))
    return { ...found, commands: [] };
  if (!settings.verification_commands) {
    const changed = unwritten ? null : (await workspace.changes(...trees)).map(({ path }) => path);
    for (const tree of new Set(trees)) if (found.commands.length === 0) found = await detect(tree, changed);
  }
  if (workflow === 'check' && found.commands.length === 0) {
    throw new InputError('no_test_command', 'No test command was found in this project.').advising(
      'name_tests',
    );
  }
  return {
    ...found,
    setup_commands: settings.setup_commands ?? found.setup_commands,
    build_commands: settings.build_commands ?? found.build_commands,
    ...(settings.static_commands && { static_commands: settings.static_commands }),
  };
}
