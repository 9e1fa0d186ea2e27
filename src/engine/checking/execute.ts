import { z } from 'zod';
import type { CheckRequest, CheckRun } from '../../core/check-run';
import { checkRunSchema } from '../../core/check-run';
import { digest } from '../../core/digest';
import { checkOf, withFullerRuns } from '../../core/gate/runs';
import { faults, isGreen } from '../../core/gate/test-results';
import type { CommandOutcome } from '../ports/checks';
import type { StepContext } from '../ports/step-context';

export interface Execution {
  confined: boolean;
  /** Failures are remembered only where they are expected, as at the base. */
  rememberFailure: boolean;
}

const rememberedSchema = z.array(
  checkRunSchema.shape.results.element.omit({ log: true }).extend({ output: z.string() }),
);

/** Where the cache holds how long these commands last took. */
export const suiteDurationKey = (commands: string[]): string => `suite-duration:${digest(commands)}`;

/** Runs the contract's checks on a tree, or takes the result of an equal run from the cache. */
export async function executeCheck(
  request: CheckRequest,
  how: Execution,
  context: StepContext,
): Promise<CheckRun> {
  const { state, workspace, cache } = context;
  const rules = state.contract.checks;
  const environment = await workspace.environment(request.tree, rules);
  const { commands, setup_commands, build_commands, junit_xml } = rules;
  const keyOf = (of: CheckRequest, confined: boolean): string =>
    `check:${digest([of, confined, commands, setup_commands, build_commands, junit_xml, state.folder, environment])}`;
  const key = keyOf(request, how.confined);

  // What passed in the workspace yesterday is today's baseline, once it is committed.
  const asBaseline =
    request.tree === state.base.tree && !request.rerun && state.copy_proof?.fault === null && !how.confined;
  const equals = [
    ...withFullerRuns(request),
    ...(asBaseline ? [checkOf(request.tree, { place: 'workspace' })] : []),
  ];
  for (const candidate of new Set(state.fresh ? [] : equals.map((equal) => keyOf(equal, how.confined)))) {
    const remembered = rememberedSchema.safeParse(await cache.get(candidate));
    if (!remembered.success) continue;
    const run = { ...(await stored(request, remembered.data, how, context)), cached: true };
    if (how.rememberFailure || isGreen(run)) return run;
  }

  const ran = await workspace.exclusively(() =>
    request.place === 'workspace' ? inWorkspace(request, context) : inCopy(request, how, context),
  );
  const outcomes = await Promise.all(ran.outcomes.map((outcome) => redacted(outcome, context)));
  const run = { ...(await stored(request, outcomes, how, context)), moved: ran.moved };
  const sound = run.moved.length === 0 && faults(run).length === 0;
  if (sound && (how.rememberFailure || (isGreen(run) && !request.rerun))) await cache.put(key, outcomes);
  if (isGreen(run) && !request.only && !request.tests_only) {
    await cache.put(
      suiteDurationKey(commands),
      outcomes.reduce((sum, { duration_ms }) => sum + duration_ms, 0),
    );
  }
  return run;
}

interface Ran {
  outcomes: CommandOutcome[];
  moved: string[];
}

async function inWorkspace({ tree, only, tests_only }: CheckRequest, context: StepContext): Promise<Ran> {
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
  });
  return { outcomes, moved: (await workspace.drift(tree)).changed };
}

async function inCopy(
  { tree, only, tests_only }: CheckRequest,
  { confined }: Execution,
  context: StepContext,
): Promise<Ran> {
  const { state, workspace, checks, deadline } = context;
  const copy = await workspace.checkCopy(tree, state.contract.checks);
  const outcomes = await checks.run({
    root: copy.root,
    folder: state.folder,
    env: copy.env,
    rules: state.contract.checks,
    setUp: copy.needsSetUp,
    only,
    testsOnly: tests_only,
    deadline,
    confine: confined ? { ports: state.contract.proof.allow_ports } : null,
  });
  if (copy.needsSetUp && outcomes.every(({ role, exit_code }) => role !== 'setup' || exit_code === 0))
    await copy.markSetUp();
  // Code that the user has not read does not get to say which files Panda overlooks.
  if (state.rounds.at(-1)?.origin !== 'written' && isOwn(tree, context)) await copy.learnByProducts();
  return {
    outcomes: outcomes.filter(({ role, exit_code }) => role !== 'setup' || exit_code !== 0),
    moved: [],
  };
}

function isOwn(tree: string, { state }: StepContext): boolean {
  return [state.base.tree, state.start.tree, state.rounds.at(-1)?.snapshot].includes(tree);
}

async function redacted(outcome: CommandOutcome, context: StepContext): Promise<CommandOutcome> {
  const clean = (text: string): Promise<string> => context.redact(text);
  // One pass over all the names, which hold no line break, costs far less than one for each.
  const names = outcome.tests
    ? (await clean(outcome.tests.map(({ id }) => id.replace(/[\r\n]+/g, ' ')).join('\n'))).split('\n')
    : [];
  const tests =
    outcome.tests &&
    (await Promise.all(
      outcome.tests.map(async (test, index) => ({
        ...test,
        id: names[index] ?? test.id,
        ...(test.message ? { message: await clean(test.message) } : {}),
      })),
    ));
  const fault = outcome.fault && { ...outcome.fault, message: await clean(outcome.fault.message) };
  return {
    ...outcome,
    tests,
    fault,
    output: await clean(outcome.output),
    excerpt: await clean(outcome.excerpt),
  };
}

async function stored(
  request: CheckRequest,
  outcomes: CommandOutcome[],
  { confined }: Execution,
  { journal }: StepContext,
): Promise<CheckRun> {
  const results = await Promise.all(
    outcomes.map(async ({ output, ...result }) => ({ ...result, log: await journal.putBlob(output) })),
  );
  const { tree, place, only, tests_only, rerun } = request;
  return { tree, place, only, tests_only, rerun, results, moved: [], cached: false, confined };
}
