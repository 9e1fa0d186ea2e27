// Runs in the copy under other mends than the run's own.
import { digest } from '../../core/digest';
import type { CheckRun } from '../../core/gate/check-run';
import type { Mends } from '../../core/gate/mends';
import { checkOf } from '../../core/gate/runs';
import { failed, outcomes } from '../../core/gate/test-results';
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

/** All that a run says of its failures. */
export function complaintsOf(run: CheckRun): string {
  return [
    ...failed(outcomes(run)).map(({ message = '' }) => message),
    ...run.results.flatMap(({ exit_code, excerpt }) => (exit_code === 0 ? [] : [excerpt])),
  ].join('\n');
}
