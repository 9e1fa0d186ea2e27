import type { Contract } from '../contract';
import type { Judgement } from '../decide/judgement';
import { against, isClear, noted } from '../decide/judgement';
import type { Reason } from '../reasons';
import { listed } from '../wording';
import { baseTestOutcomes, baseTestsRequest } from './base-tests';
import type { CheckRequest, CheckRun } from './check-run';
import { checkOf, findRun, isNarrowed, needsRun, recovered } from './runs';
import type { Outcome } from './test-results';
import {
  executed,
  failed,
  faults,
  filesOf,
  ids,
  intersect,
  isTest,
  outcomes,
  passed,
  subtract,
} from './test-results';
import { predatesTracing } from './trace';
import type { Trial } from './trial';
import { rerunOf } from './trial';

export interface RedProof extends Judgement {
  red_to_green: string[];
  /** The run that shows the proof, or that was meant to. */
  run: CheckRun | null;
}

/** Tests from the base that failed there and now pass, as they were written. */
export function mendedTests(trial: Trial): Outcome[] {
  if (!trial.baseline) return [];
  const request = baseTestsRequest(trial);
  const run = request && findRun(trial.state, request);
  if (run === undefined) return [];
  return turnedGreen(trial.baseline, trial).filter(
    (test) => recovered([test], baseTestOutcomes(trial, run)).length > 0,
  );
}

export function needsRedProof({ kind }: Contract): boolean {
  return kind === 'fix' || kind === 'feature';
}

export function noRedProof({ kind }: Contract): Reason {
  return {
    code: 'no_red_proof',
    message: `No test fails without the change and passes with it, so nothing shows that this ${kind ?? 'change'} works. Add a test that does, or call the change a refactor.`,
  };
}

/** A fix or a feature needs a test that fails without its code and passes with it. The cheapest places come first. */
export function judgeRedProof(trial: Trial): RedProof {
  const { state, baseline } = trial;
  let proof = baseline ? confirm(trial, baseline, mendedTests(trial)) : unproven(null, noted());
  const notes = [...proof.notes];
  for (const request of redRequests(trial)) {
    if (proof.steps.length > 0 || proof.red_to_green.length > 0) break;
    const run = findRun(state, request);
    proof = run ? proveBy(trial, run) : unproven(null, needsRun(request));
    notes.push(...proof.notes);
    // A runner that cannot narrow has run them all already.
    if (run && !isNarrowed(run)) break;
  }
  const settled = !isClear(proof) || proof.red_to_green.length > 0;
  return settled ? proof : { ...unproven(proof.run, against(noRedProof(state.contract))), notes };
}

function unproven(run: CheckRun | null, judgement: Judgement): RedProof {
  return { ...judgement, red_to_green: [], run };
}

function proveBy(trial: Trial, run: CheckRun): RedProof {
  const lead =
    'Nothing shows that a test fails without the change, since the new tests gave no result on the old code.';
  const reasons = faults(run).map((fault) => ({ ...fault, message: `${lead} ${fault.message}` }));
  return reasons.length > 0
    ? unproven(run, against(...reasons))
    : confirm(trial, run, turnedGreen(run, trial));
}

/** The changed test files on the base's code; then all, if the changed set-up could turn another file red. */
function redRequests({ state, measure, current }: Trial): CheckRequest[] {
  const { new_tests_tree, isolated, test_files } = measure.split;
  if (new_tests_tree === state.base.tree || new_tests_tree === current.tree) return [];
  const changed = measure.changes
    .filter(({ path, status }) => status !== 'deleted' && test_files.includes(path))
    .map(({ path }) => path);
  const everything = checkOf(new_tests_tree, { tests_only: true });
  return [
    ...(changed.length > 0 ? [{ ...everything, only: changed.sort() }] : []),
    ...(isolated ? [] : [everything]),
  ];
}

function turnedGreen(red: CheckRun, { current, measure }: Trial): Outcome[] {
  const holders = filesOf(passed(executed(outcomes(current))));
  // A test file that now loads, but passes no test, shows nothing.
  const isHollow = (test: Outcome): boolean =>
    !test.uncompiled &&
    test.file !== null &&
    measure.split.test_files.includes(test.file) &&
    holders?.includes(test.file) === false;
  return recovered(outcomes(red), outcomes(current)).filter(
    (test) => test.command.role !== 'plain' && !isHollow(test),
  );
}

/** The code must be the cause: the tests fail a second time, and pass with the change when they are run the same way. */
function confirm(trial: Trial, run: CheckRun, reds: Outcome[]): RedProof {
  const { state, current } = trial;
  if (reds.length === 0) return unproven(run, noted());
  const uncompiled = reds.filter((test) => isCompileError(test, trial));
  if (uncompiled.length > 0) return { ...noted(), red_to_green: greenNames(trial, uncompiled), run };

  const request = rerunOf(run, run.only ?? filesOf(reds));
  const second = findRun(state, request);
  if (!second) return unproven(run, needsRun(request));
  const twice = faults(second).length > 0 ? [] : intersect(reds, failed(outcomes(second)));
  const once = subtract(reds, twice);
  const notes =
    once.length > 0
      ? [`These prove nothing, since they failed only once without the change: ${listed(ids(once))}.`]
      : [];

  // A test may fail only because it ran alone, or in a copy. This run is spared where it would be a full one.
  const alike = checkOf(current.tree, { only: request.only, tests_only: true });
  const control = twice.length > 0 && isNarrowed(second) ? findRun(state, alike) : current;
  if (!control) return unproven(run, needsRun(alike));
  return { ...noted(...notes), red_to_green: greenNames(trial, recovered(twice, outcomes(control))), run };
}

/** A compiler gives the same answer every time. Old journals do not say which failures were its. */
function isCompileError({ failure, uncompiled }: Outcome, { measure }: Trial): boolean {
  return uncompiled ?? (failure === 'load' && predatesTracing(measure));
}

/** A file that did not load stands for the tests that it now runs. */
export function greenNames({ current, baseline }: Trial, reds: Outcome[]): string[] {
  const green = passed(executed(outcomes(current)));
  const added = subtract(green, baseline ? passed(outcomes(baseline)) : []);
  const names = reds.flatMap((red) => {
    if (isTest(red)) return [red];
    const own = added.filter(({ file }) => red.file === null || file === red.file);
    return own.length > 0 ? own : [red];
  });
  return [...new Set(ids(names))];
}
