import type { CheckRequest, CheckRun } from '../check-run';
import type { Judgement } from '../judgement';
import { against, noted } from '../judgement';
import { listed } from '../wording';
import { baseTestOutcomes, baseTestsRequest } from './base-tests';
import { checkOf, findRun, needsRun, recovered } from './runs';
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
  return turnedGreen(trial.baseline, trial.current).filter(
    (test) => recovered([test], baseTestOutcomes(trial, run)).length > 0,
  );
}

/** A fix or a feature needs a test that fails, twice, without its code and passes with it. */
export function judgeRedProof(trial: Trial): RedProof {
  const { state, current, baseline } = trial;
  const mended = baseline && confirm(trial, baseline, mendedTests(trial));
  if (mended && (mended.steps.length > 0 || mended.red_to_green.length > 0)) return mended;

  const request = redRequest(trial);
  const run = request && findRun(state, request);
  if (request && !run) return { ...needsRun(request), red_to_green: [], run: null };
  if (run && faults(run).length > 0) return { ...against(...faults(run)), red_to_green: [], run };
  const proof = run && confirm(trial, run, turnedGreen(run, current));
  if (proof && (proof.steps.length > 0 || proof.red_to_green.length > 0)) return proof;

  const message = `No test fails without the change and passes with it, so nothing shows that this ${state.contract.kind ?? 'change'} works. Add a test that does, or call the change a refactor.`;
  return {
    ...against({ code: 'no_red_proof', message }),
    notes: [...(mended?.notes ?? []), ...(proof?.notes ?? [])],
    red_to_green: [],
    run: run ?? baseline,
  };
}

function redRequest({ state, measure, current }: Trial): CheckRequest | null {
  const { new_tests_tree, setup_paths, test_files } = measure.split;
  if (new_tests_tree === state.base.tree || new_tests_tree === current.tree) return null;
  // A changed fixture or helper can turn any test red, so then they all run.
  const onlyTests = setup_paths.every((path) => test_files.includes(path));
  const only = measure.changes.filter(
    ({ path, status }) => status !== 'deleted' && test_files.includes(path),
  );
  if (onlyTests && only.length === 0) return null;
  return checkOf(new_tests_tree, {
    tests_only: true,
    only: onlyTests ? only.map(({ path }) => path).sort() : null,
  });
}

function turnedGreen(red: CheckRun, green: CheckRun): Outcome[] {
  return recovered(outcomes(red), outcomes(green)).filter(({ command }) => command.role !== 'plain');
}

function confirm(trial: Trial, run: CheckRun, reds: Outcome[]): RedProof {
  if (reds.length === 0) return { ...noted(), red_to_green: [], run };
  const request = rerunOf(run, run.only ?? filesOf(reds));
  const second = findRun(trial.state, request);
  if (!second) return { ...needsRun(request), red_to_green: [], run };
  const twice = faults(second).length > 0 ? [] : intersect(reds, failed(outcomes(second)));
  const once = subtract(reds, twice);
  const notes =
    once.length > 0
      ? [`No red proof, since they failed only once without the change: ${listed(ids(once))}.`]
      : [];
  return { ...noted(...notes), red_to_green: greenNames(trial, twice), run };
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
