import { z } from 'zod';
import { digest } from '../../core/digest';
import type { CheckRequest, CheckRun } from '../../core/gate/check-run';
import { checkRunSchema } from '../../core/gate/check-run';
import type { CopyRules, Mends } from '../../core/gate/mends';
import { copyRules } from '../../core/gate/mends';
import { isGreen } from '../../core/gate/test-results';
import { redactAll, type Redacted } from '../../core/secrets';
import type { TreeId } from '../../core/snapshot';
import type { CommandOutcome } from '../../ports/checks';
import type { Watch } from '../../ports/lines';
import type { StepContext } from '../../ports/step-context';
import type { CheckCopy } from '../../ports/workspace';
import { withProgress } from './progress';

export interface Execution {
  confined: boolean;
  /** What the run is for, where its tree does not say. */
  purpose?: string;
  /** Tried in place of the run's own. */
  mends?: Mends;
  /** Laid over the rules, for a trial whose result is no evidence and is never cached. */
  rules?: Partial<CopyRules>;
  /** An earlier check has proved the copy, although this run has not said so yet. */
  proved?: boolean;
  watch?: Watch;
  /** Sees the copy as the checks have left it. */
  afterwards?: (copy: CheckCopy) => Promise<void>;
}

type Filtered = CommandOutcome & { output: Redacted };

const rememberedSchema = z.array(
  checkRunSchema.shape.results.element
    .omit({ log: true })
    .extend({ output: z.custom<Redacted>((text) => typeof text === 'string') }),
);

/** Where the cache holds how long these commands last took. */
export const suiteDurationKey = (commands: string[]): string => `suite-duration:${digest(commands)}`;

/**
 * Runs the contract's checks on a tree. Only a baseline that passed can come from the cache: tests read variables,
 * databases and ignored files that no key can hold, and a remembered failure could excuse a new one.
 */
export async function executeCheck(
  request: CheckRequest,
  how: Execution,
  context: StepContext,
): Promise<CheckRun> {
  const { state, workspace, cache } = context;
  const rules = { ...copyRules({ ...state, mends: how.mends ?? state.mends }), ...how.rules };
  const { tree, place, rerun, only, tests_only } = request;
  const isOrdinary = !rerun && !how.confined && !how.rules && only === null && !tests_only;
  const environment = isOrdinary ? await workspace.environment(tree, rules) : '';
  const { commands, setup_commands, build_commands, junit_xml, short_path } = rules;
  const keyIn = (where: CheckRequest['place']): string =>
    `baseline:${digest([tree, where, commands, setup_commands, build_commands, junit_xml, state.folder, environment, short_path])}`;

  if (isOrdinary && !state.fresh && place === 'scratch' && tree === state.base.tree) {
    // What passed in the workspace yesterday is today's baseline, once it is committed.
    const isProved = how.proved ?? state.copy_proof?.fault === null;
    const keys = [keyIn('scratch'), ...(isProved ? [keyIn('workspace')] : [])];
    for (const key of keys) {
      const remembered = rememberedSchema.safeParse(await cache.get(key));
      if (remembered.success)
        return { ...(await stored(request, remembered.data, how, context)), cached: true };
    }
  }

  const purpose = how.purpose ?? (how.mends || how.rules ? 'Trying what the scratch copy lacks' : undefined);
  const ran = await withProgress(request, purpose, context, () =>
    workspace.exclusively(() =>
      place === 'workspace' ? inWorkspace(request, how, context) : inCopy(request, rules, how, context),
    ),
  );
  const outcomes = await Promise.all(ran.outcomes.map((outcome) => redacted(outcome, context)));
  const run = { ...(await stored(request, outcomes, how, context)), moved: ran.moved };
  if (!isOrdinary || !isGreen(run)) return run;
  // A pass in the workspace may rest on ignored files, which the commit will lack.
  if (place === 'scratch' || (await workspace.outside(tree, rules)).loose.length === 0)
    await cache.put(keyIn(place), outcomes);
  await cache.put(
    suiteDurationKey(commands),
    outcomes.reduce((sum, { duration_ms }) => sum + duration_ms, 0),
  );
  return run;
}

interface Ran {
  outcomes: CommandOutcome[];
  moved: string[];
}

async function inWorkspace(
  { tree, only, tests_only }: CheckRequest,
  { watch }: Execution,
  context: StepContext,
): Promise<Ran> {
  const { state, workspace, checks, deadline } = context;
  const moved = workspace.wasJustAt(tree) ? [] : (await workspace.drift(tree)).changed;
  if (moved.length > 0) return { outcomes: [], moved };
  const outcomes = await checks.run({
    root: workspace.root,
    folder: state.folder,
    env: {},
    rules: state.contract.checks,
    setUp: false,
    only,
    testsOnly: tests_only,
    deadline,
    confine: null,
    watch,
  });
  return { outcomes, moved: await movedByOthers(tree, context) };
}

/** The files that differ from the tree after a run, other than the by-products that the run rewrote. */
export async function movedByOthers(tree: TreeId, { workspace }: StepContext): Promise<string[]> {
  const { changed } = await workspace.drift(tree);
  const adopted = changed.length > 0 && (await workspace.adoptByProducts(changed));
  return adopted ? (await workspace.drift(tree)).changed : changed;
}

async function inCopy(
  { tree, only, tests_only }: CheckRequest,
  rules: CopyRules,
  { confined, afterwards, watch, ...trial }: Execution,
  context: StepContext,
): Promise<Ran> {
  const { state, workspace, checks, deadline } = context;
  const copy = await workspace.checkCopy(tree, rules);
  const outcomes = await checks.run({
    root: copy.root,
    folder: state.folder,
    env: copy.env,
    rules,
    setUp: copy.needsSetUp,
    only,
    testsOnly: tests_only,
    deadline,
    confine: confined ? { ports: state.contract.proof.allow_ports } : null,
    watch,
  });
  if (copy.needsSetUp && outcomes.every(({ role, exit_code }) => role !== 'setup' || exit_code === 0))
    await copy.markSetUp();
  await afterwards?.(copy);
  // Code that the user has not read does not get to say which files Panda overlooks.
  if (state.rounds.at(-1)?.origin !== 'written' && !trial.mends && !trial.rules && isOwn(tree, context))
    await copy.learnByProducts();
  // What only the copy runs is left out while it works, so that both places give the same list.
  const isCopysOwn = ({ role, command }: CommandOutcome): boolean =>
    role === 'setup' || (role === 'build' && !state.contract.checks.build_commands.includes(command));
  return { outcomes: outcomes.filter((each) => !isCopysOwn(each) || each.exit_code !== 0), moved: [] };
}

function isOwn(tree: string, { state }: StepContext): boolean {
  return [state.base.tree, state.start.tree, state.rounds.at(-1)?.snapshot].includes(tree);
}

/** The command and the tests' files stay as they are, since results are matched by them. */
async function redacted(outcome: CommandOutcome, { redact }: StepContext): Promise<Filtered> {
  // The whole output comes first, so that a secret in it is known when parts of it turn up in the rest.
  const output = await redact(outcome.output);
  const { excerpt, fault, tests } = outcome;
  const texts = {
    excerpt,
    fault,
    tests: tests?.map(({ id, message }) => ({ id, ...(message && { message }) })),
  };
  const clean = await redactAll(texts, redact);
  return {
    ...outcome,
    ...clean,
    output,
    tests: tests?.map((test, index) => ({ ...test, ...clean.tests?.[index] })) ?? null,
  };
}

async function stored(
  request: CheckRequest,
  outcomes: Filtered[],
  { confined }: Execution,
  { journal }: StepContext,
): Promise<CheckRun> {
  const results = await Promise.all(
    outcomes.map(async ({ output, ...result }) => ({ ...result, log: await journal.putBlob(output) })),
  );
  const { tree, place, only, tests_only, rerun } = request;
  return { tree, place, only, tests_only, rerun, results, moved: [], cached: false, confined };
}
