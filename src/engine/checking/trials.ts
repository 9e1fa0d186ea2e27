// Runs in the copy under other mends than the run's own, and how to compare them.
import { digest } from '../../core/digest';
import type { CheckRun } from '../../core/gate/check-run';
import type { Mends } from '../../core/gate/mends';
import { checkOf, recovered } from '../../core/gate/runs';
import { failed, faults, outcomes, passed, subtract } from '../../core/gate/test-results';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import { recordCheck } from './evidence';
import { executeCheck } from './execute';

export function tryMends(tree: TreeId, mends: Mends, context: StepContext): Promise<CheckRun> {
  return executeCheck(checkOf(tree), { confined: false, mends }, context);
}

/** Under the run's own mends this is the baseline, and is recorded as that. */
export function baseUnder(mends: Mends, context: StepContext, proved?: boolean): Promise<CheckRun> {
  const { base, mends: own } = context.state;
  return digest(mends) === digest(own)
    ? recordCheck(checkOf(base.tree), context, proved)
    : tryMends(base.tree, mends, context);
}

const passes = (run: CheckRun): number => passed(outcomes(run)).length;

/** Names may hold a time or a random value, so passes are counted and not compared. */
export function isBetter(run: CheckRun, than: CheckRun): boolean {
  return (
    faults(run).length < faults(than).length ||
    recovered(outcomes(than), outcomes(run)).length > 0 ||
    passes(run) > passes(than)
  );
}

export function isAsGood(run: CheckRun, goal: CheckRun): boolean {
  return (
    faults(run).length <= faults(goal).length &&
    subtract(failed(outcomes(run)), failed(outcomes(goal))).length === 0 &&
    passes(run) >= passes(goal)
  );
}

/** All that a run says of its failures. */
export function complaintsOf(run: CheckRun): string {
  return [
    ...failed(outcomes(run)).map(({ message = '' }) => message),
    ...run.results.flatMap(({ exit_code, excerpt }) => (exit_code === 0 ? [] : [excerpt])),
  ].join('\n');
}
