import type { Judgement } from '../decide/judgement';
import { needs, noted } from '../decide/judgement';
import type { RunState } from '../run/state';
import { count, listed } from '../wording';
import type { CheckRun } from './check-run';
import type { Gate } from './index';
import type { NewTests } from './line-record';
import type { Outcome } from './test-results';
import { executed, faults, ids, intersect, outcomes, passed, subtract } from './test-results';

export const addedTests = (current: CheckRun, baseline: CheckRun): Outcome[] =>
  subtract(passed(executed(outcomes(current))), outcomes(baseline));

/** `old` is the run of the new tests on the base's code. */
export function newTestsIn(old: CheckRun, added: Outcome[], current: CheckRun): NewTests {
  const there = outcomes(old);
  const passes = new Set(ids(passed(there)));
  const failures = there.filter(({ status }) => status === 'failed');
  const failedByName = new Set(ids(failures));
  const failing = added.filter(({ id }) => failedByName.has(id));
  const missing = added.filter(({ id }) => !failedByName.has(id) && !passes.has(id));
  // A test that is not reported fails with its file or its build. Without such a failure it was just not run.
  const fallen = missing.filter((test) =>
    failures.some(
      ({ file, failure, wholeCommand }) => wholeCommand || failure === 'load' || file === test.file,
    ),
  );
  const isUnclear = faults(old).length > 0 || fallen.length < missing.length;
  return {
    added: added.length,
    failing: failing.length + fallen.length,
    passing: ids(added)
      .filter((id) => passes.has(id) && !failedByName.has(id))
      .slice(0, 20),
    edited: intersect(subtract(failures, added), passed(outcomes(current))).length,
    unloaded: failing.length === 0 && fallen.length > 0,
    ...(isUnclear && { why: 'The new tests gave no result on the code without your change.' }),
  };
}

/** It only informs. That a fix or a feature needs such a test is the red proof's rule. */
export function judgeNewTests(state: RunState, gate: Gate | null): Judgement {
  const { current, baseline } = gate?.runs ?? {};
  if (!current || !baseline || !state.contract.proof.try_new_tests) return noted();
  const tree = state.measures[current.tree]?.split.new_tests_tree;
  if (tree === current.tree || tree === state.base.tree || addedTests(current, baseline).length === 0)
    return noted();
  const result = state.new_tests[current.tree];
  if (result === undefined)
    return needs({ type: 'try_new_tests', snapshot: current.tree, place: current.place });
  return result === null ? noted() : noted(result.why ?? newTestsText(result));
}

function newTestsText({ added, failing, passing, edited = 0, unloaded }: NewTests): string {
  if (failing === 0 && edited > 0)
    return `${count(edited, 'test fails', 'tests fail')} without your change, and ${edited === 1 ? 'passes' : 'pass'} with it.`;
  const cause = unloaded ? `, since ${failing === 1 ? 'it does' : 'they do'} not load` : '';
  const rest = passing.length > 0 ? ` Passing either way: ${listed(passing, 3)}.` : '';
  return `${failing} of ${count(added, 'new test')} ${failing === 1 || added === 1 ? 'fails' : 'fail'} without your change${cause}.${rest}`;
}
