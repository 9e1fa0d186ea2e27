// Tests that are written for lines which no test holds.
import type { Judgement } from '../decide/judgement';
import { against, needs, noted } from '../decide/judgement';
import type { RunState } from '../run/state';
import type { TreeId } from '../snapshot';
import { listed } from '../wording';
import type { CheckRun, Measure } from './check-run';
import { faultText, rangeText, testedLines } from './tested-lines';

export const pinWarning =
  'These tests pin what the code does now, right or wrong. Read their expected values.';

/** They must only be added, run the lines, and fail on a fault in them. That they pass is the gate's rule. */
export function judgePin(
  state: RunState,
  snapshot: TreeId,
  measure: Measure,
  current: CheckRun | null,
): Judgement {
  const { pin } = state.contract;
  if (!pin) return noted();
  const lacking = (message: string): Judgement =>
    against({ code: 'untested_lines', message, paths: [pin.path] });
  const { split, changes } = measure;
  const edited = changes
    .filter(({ path, removed }) => removed > 0 || !split.setup_paths.includes(path))
    .map(({ path }) => path);
  if (edited.length > 0 || split.rules_changed || split.new_tests_tree !== snapshot) {
    const files = listed(edited.length > 0 ? edited : split.setup_paths);
    return lacking(
      `This run may only add tests, and it changes more in ${files}. Put back every line that was there.`,
    );
  }

  const { unrun, why } = testedLines(state, current);
  if (why !== undefined)
    return against({
      code: 'lines_unmeasured',
      message: `It is not known whether the new tests run ${rangeText(pin)}. ${why}`,
    });
  if (unrun.length > 0) return lacking(`The new tests do not run ${listed(unrun.map(rangeText))}.`);
  const mutation = state.mutations[snapshot];
  if (!mutation) return needs({ type: 'probe', snapshot });
  const [survivor] = mutation.survivors;
  if (mutation.caught > 0) return noted(pinWarning);
  if (survivor)
    return lacking(
      `The new tests still pass if ${faultText(survivor)} at ${survivor.path}:${survivor.line}. Assert the exact result.`,
    );
  return mutation.untried > 0 || pin.mutant
    ? against({ code: 'lines_unmeasured', message: 'The new tests gave no result with the fault put in.' })
    : noted(pinWarning, 'No small fault fits these lines, so it is known only that the new tests run them.');
}
