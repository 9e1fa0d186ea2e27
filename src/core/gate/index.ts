import type { CheckRun, Measure } from '../check-run';
import type { Judgement } from '../judgement';
import { against, isClear, needs, noted } from '../judgement';
import { pathMatcher } from '../paths';
import type { Reason } from '../reasons';
import type { Round, RunState } from '../state';
import { staleReason } from '../staleness';
import type { Acceptance } from './acceptance';
import { baseTestsRequest, judgeBaseTests } from './base-tests';
import { baselineFailures, failureReasons, sortFailures } from './failures';
import { greenNames, judgeRedProof, mendedTests } from './red-proof';
import { checkOf, findRun, needsRun } from './runs';
import { executed, failed, faults, ids, outcomes, passed, subtract } from './test-results';
import type { Trial } from './trial';
import type { Weakness } from './weak-evidence';
import { copyWeakness, judgeWeakness, weakness } from './weak-evidence';

export interface Gate extends Judgement {
  state: Weakness['state'];
  red_to_green: string[];
  /** The four cells, as far as they have been run. */
  runs: Record<'current' | 'baseline' | 'base_tests' | 'red_proof', CheckRun | null>;
  acceptance: Acceptance | null;
  /** Failures that the user could tolerate, since the base has them too. */
  tolerable: string[];
  /** For ranking attempts: failures that the base does not have, and all of them. */
  failures: [fresh: number, all: number];
}

const unjudged: Gate = {
  ...noted(),
  state: 'unavailable',
  red_to_green: [],
  runs: { current: null, baseline: null, base_tests: null, red_proof: null },
  acceptance: null,
  tolerable: [],
  failures: [0, 0],
};

/** Whether running tests shows the snapshot to be good. No model has a say. */
export function judgeGate(state: RunState, round: Round, measure: Measure): Gate {
  if (needsNoCheck(state, measure)) {
    return {
      ...unjudged,
      ...noted('No check was run: the whole change lies in no_check_paths.'),
      state: 'complete',
    };
  }

  const request = checkOf(round.snapshot, { place: round.place });
  const current = findRun(state, request);
  if (!current) return { ...unjudged, ...needsRun(request) };
  const begun: Gate = { ...unjudged, runs: { ...unjudged.runs, current } };
  if (current.moved.length > 0)
    return { ...unjudged, ...against(staleReason(current.moved, 'while the checks ran')) };
  const unusable = [...faults(current), ...emptySuites(current)];
  if (unusable.length > 0) return { ...begun, ...against(...unusable) };

  if (!state.copy_proof && !state.base.empty) return { ...begun, ...needs({ type: 'prove_copy' }) };
  const hasCopy = copyWeakness(state) === null;
  const baselineRequest = checkOf(state.base.tree);
  const baseRun = hasCopy && measure.split.base_has_tests ? findRun(state, baselineRequest) : null;
  if (baseRun === undefined) return { ...begun, ...needsRun(baselineRequest) };

  const weak = weakness(state, measure, current, baseRun);
  const baseline =
    baseRun && faults(baseRun).length === 0 && emptySuites(baseRun).length < suites(baseRun) ? baseRun : null;
  const trial: Trial = { state, measure, current, baseline };
  const failing = failed(outcomes(current));
  const gate: Gate = {
    ...begun,
    state: weak.state,
    runs: { ...begun.runs, baseline: baseRun },
    tolerable: ids(baselineFailures(trial, failing)),
    failures: [subtract(failing, baseline ? failed(outcomes(baseline)) : []).length, failing.length],
  };

  const failures = hasCopy ? sortFailures(trial, current) : { ...noted(...weak.causes), real: failing };
  if (failures.steps.length > 0) return { ...gate, steps: failures.steps };
  const reasons = [...failureReasons(trial, failures.real), ...failures.reasons];
  if (reasons.length > 0) return { ...gate, reasons, notes: failures.notes };
  return crossCheck(trial, weak, { ...gate, notes: hasCopy ? failures.notes : [] });
}

/** The suite is green. Was that earned? */
function crossCheck(trial: Trial, weak: Weakness, gate: Gate): Gate {
  const { state, current } = trial;
  const baseTests = judgeBaseTests(trial, weak.state !== 'complete');
  if (baseTests.steps.length > 0) return { ...gate, steps: baseTests.steps };
  const request = baseTestsRequest(trial);
  const base_tests = request ? (findRun(state, request) ?? null) : trial.baseline && current;

  const strength = judgeWeakness(state, weak);
  const wantsRed = ['fix', 'feature'].includes(state.contract.kind ?? '') && weak.state === 'complete';
  const red =
    wantsRed && isClear(baseTests) && trial.measure.changes.length > 0 ? judgeRedProof(trial) : null;
  const idle = isClear(baseTests) && suites(current) > 0 ? idleSuite(current) : [];
  return {
    ...gate,
    steps: red?.steps ?? [],
    reasons: [...baseTests.reasons, ...idle, ...(red?.reasons ?? []), ...strength.reasons],
    notes: [...new Set([...gate.notes, ...baseTests.notes, ...(red?.notes ?? []), ...strength.notes])],
    red_to_green: red?.red_to_green ?? greenNames(trial, mendedTests(trial)),
    runs: { ...gate.runs, base_tests, red_proof: red?.run ?? null },
    acceptance: baseTests.acceptance ?? null,
  };
}

function needsNoCheck({ contract }: RunState, { changes, split }: Measure): boolean {
  const exempt = pathMatcher(contract.checks.no_check_paths);
  return (
    changes.length > 0 &&
    !split.rules_changed &&
    split.test_files.length === 0 &&
    changes.every(({ path }) => exempt(path))
  );
}

function suites({ results }: CheckRun): number {
  return results.filter(({ role }) => role === 'test' || role === 'build').length;
}

/** Zero tests is not a pass. */
function emptySuites({ results }: CheckRun): Reason[] {
  return results
    .filter(({ tests, fault }) => tests?.length === 0 && !fault)
    .map(({ command, log }) => ({
      code: 'no_tests_ran',
      message: `"${command}" ran no test. Check the command and the names of the test files.`,
      log,
    }));
}

function idleSuite(run: CheckRun): Reason[] {
  const reported = run.results.some(({ tests }) => tests !== null);
  if (!reported || passed(executed(outcomes(run))).length > 0) return [];
  return [{ code: 'no_tests_ran', message: 'No test passed: each one is skipped or tolerated.' }];
}
