import type { CheckRun } from '../../core/gate/check-run';
import { checkOf, recovered } from '../../core/gate/runs';
import type { Outcome } from '../../core/gate/test-results';
import { errorOf, executed, failed, faults, ids, outcomes, subtract } from '../../core/gate/test-results';
import { listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { recordCheck } from './evidence';

/** How a tree's results in the copy differ from those in the workspace, if they do so every time. */
export async function differenceBetween(
  real: CheckRun,
  copied: CheckRun,
  context: StepContext,
): Promise<string | null> {
  const [fault] = faults(copied);
  if (fault)
    return `In a scratch copy, though not in the workspace, ${fault.message.replace(/^The /, 'the ')}`;

  const onlyInCopy = await steadyFailures(copied, real, context);
  const [first] = onlyInCopy;
  if (first) {
    const error = errorOf(first);
    const lead = error && `A scratch copy gives an error that your folder does not (${error}). `;
    return `${lead}These fail in a scratch copy but not in the workspace: ${listed(ids(onlyInCopy))}.`;
  }
  const onlyInWorkspace = await steadyFailures(real, copied, context);
  if (onlyInWorkspace.length > 0)
    return `These fail in the workspace but not in a scratch copy: ${listed(ids(onlyInWorkspace))}.`;

  // Names may hold a time or a random value, so only a different number of tests counts.
  const [here, there] = [executed(outcomes(real)), executed(outcomes(copied))];
  const flaked = failed(outcomes(real)).length !== failed(outcomes(copied)).length;
  if (here.length === there.length || flaked) return null;
  return `The workspace runs ${here.length} tests and a scratch copy runs ${there.length}: ${listed(ids([...subtract(here, there), ...subtract(there, here)]))}.`;
}

/** Failures of one place that the other lacks, and that are no flake. */
async function steadyFailures(run: CheckRun, other: CheckRun, context: StepContext): Promise<Outcome[]> {
  let steady = subtract(failed(outcomes(run)), failed(outcomes(other)));
  // The copy goes again first, so that a test which fails every other time does not seem to follow the place.
  for (const side of run.place === 'scratch' ? [run, other] : [other, run]) {
    if (steady.length === 0) break;
    const again = outcomes(
      await recordCheck(checkOf(side.tree, { place: side.place, rerun: true }), context),
    );
    steady = subtract(steady, side === run ? recovered(steady, again) : failed(again));
  }
  return steady;
}
