// Watching slows tests and can be seen by them. It must never be what fails a change.
import type { CheckRun } from '../../core/gate/check-run';
import { checkOf, findRun, isBetter } from '../../core/gate/runs';
import { faults, isGreen } from '../../core/gate/test-results';
import type { StepContext } from '../../ports/step-context';
import { executeCheck } from './execute';
import { changedLinesOf, isKnownToDisturb, rememberDisturbance, unwatchedLines, watching } from './lines';

/**
 * A run to take the place of the judged one, if that fails only when it is watched. A second try without watching is
 * made anyway after a failure, so a change that is really broken pays for none of this.
 */
export async function undisturbedRun(latest: CheckRun, context: StepContext): Promise<CheckRun | null> {
  const { state } = context;
  const round = state.rounds.at(-1);
  if (latest.tree !== round?.snapshot) return null;
  const request = checkOf(round.snapshot, { place: round.place });
  const first = findRun(state, request);
  if (!first?.lines || first.moved.length > 0 || !isSuspect(first, latest, context)) return null;
  const changed = await changedLinesOf(round.snapshot, context);
  if (!changed?.watched.length || (await isKnownToDisturb(changed, context))) return null;

  const how = { confined: first.confined, purpose: 'Seeing whether watching disturbs the tests' };
  const plain = (): Promise<CheckRun> => executeCheck(request, how, context);
  const watched = async (): Promise<CheckRun> =>
    (await watching(changed.watched, (watch) => executeCheck(request, { ...how, watch }, context))).run;
  // A flaky test, and one that fails only at first or every other time, follows neither order.
  let replacement = first;
  for (const isWatched of isFirst(latest) ? [false, false, true] : [true, false, false]) {
    const run = await (isWatched ? watched() : plain());
    if (run.moved.length > 0 || isBetter(run, first) === isWatched) return null;
    if (!isWatched) replacement = run;
  }
  await rememberDisturbance(changed, context);
  return { ...replacement, lines: unwatchedLines(changed) };
}

const isFirst = ({ lines }: CheckRun): boolean => lines !== undefined;

function isSuspect(first: CheckRun, latest: CheckRun, { state }: StepContext): boolean {
  // Nothing else tries these again.
  if (isFirst(latest)) return faults(first).length > 0 || (state.base.empty && !isGreen(first));
  const better = Object.values(state.checks).filter(
    (run) => run?.tree === first.tree && isBetter(run, first),
  );
  return !isGreen(first) && better.length === 1 && isBetter(latest, first);
}
