import type { CheckRequest, CheckRun } from '../../core/gate/check-run';
import { checkOf, findRun, recovered } from '../../core/gate/runs';
import { failed, faults, filesOf, ids, intersect, outcomes } from '../../core/gate/test-results';
import { isListed } from '../../core/paths';
import type { RunState } from '../../core/run/state';
import type { TreeId } from '../../core/snapshot';
import { listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { undisturbedRun } from './disturbance';
import { executeCheck, movedByOthers } from './execute';
import { withLines } from './lines';

/** Runs a check at most once in a run, and records it as evidence. */
export async function recordCheck(
  request: CheckRequest,
  context: StepContext,
  proved?: boolean,
): Promise<CheckRun> {
  return findRun(context.state, request) ?? recordCheckAgain(request, context, proved);
}

export async function recordCheckAgain(
  request: CheckRequest,
  context: StepContext,
  proved?: boolean,
): Promise<CheckRun> {
  const { state } = context;
  const judged = state.rounds.at(-1)?.snapshot;
  const red = judged && state.measures[judged]?.split.new_tests_tree;
  const mayFail = request.tree !== judged && request.tree === red;
  const confined = isConfined(request, state);

  let run = await withLines(request, context, (watch) =>
    executeCheck(request, { confined, proved, watch }, context),
  );
  if (run.moved.length > 0 && run.results.length > 0) run = await withoutByProducts(run, context);
  if (confined && !mayFail && failed(outcomes(run)).length > 0) run = await blameConfinement(run, context);
  if (request.place === 'scratch' && request.tree === judged && failed(outcomes(run)).length > 0)
    await context.cache.put(failureKey(request.tree), true);
  await context.record({ type: 'check_finished', run });

  const undisturbed = await undisturbedRun(run, context);
  if (!undisturbed) return run;
  await context.record({ type: 'check_finished', run: undisturbed, replaces_watched: true });
  return undisturbed.place === run.place && !run.rerun ? undisturbed : run;
}

const failureKey = (tree: TreeId): string => `failed-in-copy:${tree}`;

/** Whether the snapshot has ever failed in a clean copy, in this run or an earlier one. */
export async function failedInCopy(tree: TreeId, { cache }: StepContext): Promise<boolean> {
  return (await cache.get(failureKey(tree))) === true;
}

/** Code that the user has not read runs in the sandbox, where there is one. */
export function isConfined(
  { tree, place }: CheckRequest,
  { rounds, base, start, preview }: RunState,
): boolean {
  const isUnread = rounds.at(-1)?.origin === 'written' && tree !== base.tree && tree !== start.tree;
  return place === 'scratch' && isUnread && preview?.sandbox.on === true;
}

/** A file that also appears when the checks run in the copy is theirs, not the user's. */
async function withoutByProducts(run: CheckRun, context: StepContext): Promise<CheckRun> {
  const { workspace, state } = context;
  const exists = async (tree: string): Promise<boolean> => {
    const files = await workspace.list(tree);
    return run.moved.some((path) => isListed(files, path));
  };
  if (await exists(state.base.tree)) return run;
  // One left over from an earlier run is in the snapshot, so it can only be seen to appear at the base.
  await recordCheck(checkOf((await exists(run.tree)) ? state.base.tree : run.tree), context);
  return { ...run, moved: await movedByOthers(run.tree, context) };
}

/** Tests that fail on the user's own code too when it is confined, and only then, are not the candidate's fault. */
async function blameConfinement(run: CheckRun, context: StepContext): Promise<CheckRun> {
  const failures = failed(outcomes(run));
  const own = checkOf(context.state.start.tree);
  const free = findRun(context.state, { ...own, place: 'workspace' });
  const unconfined = free?.moved.length === 0 ? free : await recordCheck(own, context);
  const suspects = recovered(failures, outcomes(unconfined));
  if (suspects.length === 0) return run;

  const control = await executeCheck({ ...own, only: filesOf(suspects) }, { confined: true }, context);
  const blocked = faults(control).length > 0 ? suspects : intersect(suspects, failed(outcomes(control)));
  const culprit = blocked[0]?.command;
  if (!culprit) return run;
  const message = `These fail only in the sandbox, on your unchanged code too: ${listed(ids(blocked))}. Allow the local ports that they need with proof.allow_ports, or set proof.sandbox to "off".`;
  const fault = { code: 'check_error' as const, message };
  return {
    ...run,
    results: run.results.map((result) => (result === culprit ? { ...result, fault } : result)),
  };
}
