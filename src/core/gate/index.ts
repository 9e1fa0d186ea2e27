import type { Judgement } from '../decide/judgement';
import { against, isClear, needs, noted } from '../decide/judgement';
import { staleReason } from '../decide/staleness';
import { pathMatcher } from '../paths';
import type { Reason } from '../reasons';
import type { Round, RunState } from '../run/state';
import type { Acceptance, JudgedTest } from './acceptance';
import { baseTestsRequest, judgeBaseTests } from './base-tests';
import type { CheckRun, Measure } from './check-run';
import { stoppedByCode } from './disputes';
import { baselineFailures, failsThroughout, failureReasons, sortFailures } from './failures';
import { grantsOf, noGrants, type Grants } from './grants';
import { ignoredReasons, undeclaredPackages, unrunTests } from './left-out';
import { lostToCode } from './lost-tests';
import { judgeOutage } from './outage';
import { greenNames, judgeRedProof, mendedTests, needsRedProof, noRedProof } from './red-proof';
import { checkOf, findRun, needsRun } from './runs';
import type { Outcome } from './test-results';
import { executed, failed, faults, ids, outcomes, passed, subtract } from './test-results';
import { predatesTracing } from './trace';
import type { Trial } from './trial';
import type { Weakness } from './weak-evidence';
import { copyGap, judgeWeakness, waivable, weakness } from './weak-evidence';

export interface Gate extends Judgement {
  state: Weakness['state'];
  red_to_green: string[];
  /** The four cells, as far as they have been run. */
  runs: Record<'current' | 'baseline' | 'base_tests' | 'red_proof', CheckRun | null>;
  acceptance: Acceptance | null;
  /** The user's acceptance of changed tests is all that the gate still needs. */
  awaits_acceptance: boolean;
  changed_tests: JudgedTest[];
  /** What holds only on the user's word. */
  granted: Grants;
  /** Failures that the user could tolerate, since the base has them too. */
  tolerable: string[];
  /** The keys of the gaps that the user could waive. */
  waivable: string[];
  /** For ranking attempts: failures that the base does not have, and all of them. */
  failures: [fresh: number, all: number];
}

const unjudged: Gate = {
  ...noted(),
  state: 'unavailable',
  red_to_green: [],
  runs: { current: null, baseline: null, base_tests: null, red_proof: null },
  acceptance: null,
  awaits_acceptance: false,
  changed_tests: [],
  granted: noGrants,
  tolerable: [],
  waivable: [],
  failures: [0, 0],
};

/**
 * Whether running tests shows the snapshot to be good. No model has a say. Each stage asks for the run that it
 * lacks: the new code under the new tests, the proof of the copy, the baseline, the trace of both runs, and then the
 * two crossed cells.
 */
export function judgeGate(state: RunState, round: Round, measure: Measure): Gate {
  if (needsNoCheck(state, measure)) {
    const reasons = needsRedProof(state.contract) ? [noRedProof(state.contract)] : [];
    const notes = ['No check was run: the whole change lies in no_check_paths.'];
    return { ...unjudged, reasons, notes, state: 'complete' };
  }

  const request = checkOf(round.snapshot, { place: round.place });
  const current = findRun(state, request);
  if (!current) return { ...unjudged, ...needsRun(request) };
  if (current.moved.length > 0)
    return { ...unjudged, ...against(staleReason(current.moved, 'while the checks ran')) };
  const begun: Gate = { ...unjudged, runs: { ...unjudged.runs, current } };
  if (faults(current).length > 0) return { ...begun, ...against(...faults(current)) };

  if (!state.copy_proof && !state.base.empty) return { ...begun, ...needs({ type: 'prove_copy' }) };
  const ignored = ignoredReasons(state, round);
  if (ignored.length > 0) return { ...begun, ...against(...ignored) };

  const hasCopy = copyGap(state) === null;
  const isOld = predatesTracing(measure);
  const baselineRequest = checkOf(state.base.tree);
  const found = hasCopy && (!isOld || measure.split.base_has_tests) ? findRun(state, baselineRequest) : null;
  if (found === undefined) return { ...begun, ...needsRun(baselineRequest) };
  const trace = isOld ? null : state.traces[round.snapshot]?.[round.place];
  if (trace === undefined) return { ...begun, ...needs({ type: 'trace', request }) };

  const baseRun = found && bringsFirstTests(measure, current, found) ? null : found;
  const weak = weakness(state, measure, { current, baseline: baseRun, trace });
  const baseline = baseRun && isComparable(baseRun) ? baseRun : null;
  const trial: Trial = { state, measure, current, baseline, trace };
  const failing = failed(outcomes(current));
  const gate: Gate = {
    ...begun,
    state: weak.state,
    runs: { ...begun.runs, baseline: baseRun },
    tolerable: failsThroughout(current) ? [] : ids(baselineFailures(trial, failing)),
    failures: [subtract(failing, baseline ? failed(outcomes(baseline)) : []).length, failing.length],
  };

  // Without a copy there is no second try, and nothing to tolerate a failure by.
  const failures = hasCopy
    ? sortFailures(trial, current)
    : { ...noted(...weak.gaps.map(({ message }) => message)), real: failing };
  if (failures.steps.length > 0) return { ...gate, steps: failures.steps };
  const outage = judgeOutage(trial, failures.real);
  if (outage.steps.length > 0) return { ...gate, steps: outage.steps };
  const red = [...outage.reasons, ...failureReasons(trial, outage.rest), ...failures.reasons];
  if (red.length > 0)
    return { ...gate, reasons: [...red, ...cutShort(trial), ...emptySuites(current)], notes: failures.notes };
  return crossCheck(trial, weak, { ...gate, notes: hasCopy ? failures.notes : [] });
}

/** Nothing fails. Was that earned? */
function crossCheck(trial: Trial, weak: Weakness, gate: Gate): Gate {
  const { state, measure, current } = trial;
  const waiver = judgeWeakness(state, measure, weak);
  // Untraced files are put to the user only once nothing else stands in the way.
  const baseTests = judgeBaseTests(trial, isClear(waiver) ? weak : { ...weak, gaps: [] });
  if (baseTests.steps.length > 0) return { ...gate, steps: baseTests.steps };
  const request = baseTestsRequest(trial);
  const base_tests = request ? (findRun(state, request) ?? null) : trial.baseline && current;

  const empty = emptySuites(current);
  const idle = empty.length === 0 && isClear(baseTests) ? idleSuite(current) : empty;
  const strength = empty.length === 0 ? waiver : noted();
  const leftOut = [...undeclaredPackages(trial), ...(idle.length === 0 ? unrunTests(trial) : [])];
  const provable =
    weak.state === 'complete' &&
    isClear(baseTests) &&
    idle.length + leftOut.length === 0 &&
    measure.changes.length > 0;
  const red = provable && needsRedProof(state.contract) ? judgeRedProof(trial) : null;
  return {
    ...gate,
    steps: red?.steps ?? [],
    reasons: [...idle, ...leftOut, ...baseTests.reasons, ...(red?.reasons ?? []), ...strength.reasons],
    notes: [...new Set([...gate.notes, ...baseTests.notes, ...(red?.notes ?? []), ...strength.notes])],
    red_to_green: red?.red_to_green ?? greenNames(trial, mendedTests(trial)),
    runs: { ...gate.runs, base_tests, red_proof: red?.run ?? null },
    acceptance: baseTests.acceptance ?? null,
    awaits_acceptance:
      baseTests.isOfEdits === true && idle.length + leftOut.length + strength.reasons.length === 0,
    changed_tests: baseTests.changed ?? [],
    granted: grantsOf(trial, weak, baseTests.granted ?? 0),
    waivable: waivable(weak.gaps),
  };
}

function needsNoCheck({ contract }: RunState, { changes, split, hidden_setup }: Measure): boolean {
  const exempt = pathMatcher(contract.checks.no_check_paths);
  const touchesTests = split.setup_paths.length > 0 || hidden_setup !== undefined;
  return changes.length > 0 && !touchesTests && changes.every(({ path }) => exempt(path));
}

/** The commands of a project's first tests cannot start at its base, and there is nothing there to lose. */
function bringsFirstTests({ split, changes }: Measure, current: CheckRun, baseRun: CheckRun): boolean {
  const added = new Set(changes.filter(({ status }) => status === 'added').map(({ path }) => path));
  const isNew = ({ file }: Outcome): boolean => file !== null && added.has(file);
  const ranNothing = faults(baseRun).length > 0 && executed(outcomes(baseRun)).length === 0;
  return ranNothing && !split.base_has_tests && executed(outcomes(current)).every(isNew);
}

/** A base at which the checks could not run, or found no test, has nothing to compare with. */
function isComparable(baseRun: CheckRun): boolean {
  const suites = baseRun.results.filter(({ role }) => role === 'test' || role === 'build');
  return faults(baseRun).length === 0 && emptySuites(baseRun).length < suites.length;
}

/** A command that exits with 0 around a failure was cut short. The tests that this hid are named too. */
function cutShort({ measure, current, baseline }: Trial): Reason[] {
  if (!baseline || measure.split.setup_paths.length > 0) return [];
  const claimsSuccess = current.results.every(({ exit_code }) => exit_code === 0);
  return claimsSuccess ? stoppedByCode(lostToCode(outcomes(baseline), outcomes(current))) : [];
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
