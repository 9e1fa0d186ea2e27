import type { Judgement } from '../decide/judgement';
import { against } from '../decide/judgement';
import type { Reason } from '../reasons';
import { count, listed } from '../wording';
import type { CheckRun } from './check-run';
import { missingReasons } from './missing';
import { findRun, flakyIn, needsRun } from './runs';
import type { Outcome } from './test-results';
import { errorOf, failed, faults, filesOf, ids, intersect, outcomes, passed, without } from './test-results';
import type { Trial } from './trial';
import { isNamed, rerunOf, testReason } from './trial';

export interface Failures extends Judgement {
  /** Failed twice, and not tolerated. */
  real: Outcome[];
}

/** Sorts a run's failures into tolerated, flaky and real ones, rerunning them once. */
export function sortFailures(trial: Trial, run: CheckRun): Failures {
  const { state, measure } = trial;
  const failures = failed(outcomes(run));
  const tolerated = toleratedAmong(trial, failures);
  const suspect = without(failures, tolerated);

  if (suspect.length > 0) {
    // In a shared process a test may fail only after another has run, so only isolated files rerun alone.
    const request = rerunOf(run, measure.split.isolated ? filesOf(suspect) : null);
    const inCopy = run.place === 'workspace' ? findRun(state, { ...request, rerun: false }) : undefined;
    const second = inCopy ?? findRun(state, request);
    if (!second) return { ...needsRun(request), real: [] };
    if (faults(second).length > 0) return { ...against(...faults(second)), real: [] };
  }

  const flaky = flakyIn(state, run.tree);
  const flakes = judgeFlakes(trial, flaky);
  const flakyIds = new Set(ids(flaky));
  const notes =
    tolerated.length > 0
      ? [`Tolerated, since they fail without the change too: ${listed(ids(tolerated), 50)}.`]
      : [];
  return {
    ...flakes,
    notes: [...notes, ...flakes.notes],
    real: suspect.filter(({ id }) => !flakyIds.has(id)),
  };
}

/** Says of each failure whether the change caused it. */
export function failureReasons(trial: Trial, failures: Outcome[]): Reason[] {
  const { baseline, trace } = trial;
  const { reasons: missing, rest: real } = missingReasons(trial, failures);
  const before = baseline ? outcomes(baseline) : [];
  const old = oldFailures(trial, real);
  const borrowed = trace?.borrowed ?? [];
  const doubted = borrowed.length > 0 ? intersect(real, failed(before)) : [];
  const passedBefore = passed(before);
  const files = new Set(passedBefore.map(({ file }) => file));
  const fresh = without(real, [...old, ...doubted]);
  const broken = new Set(intersect(fresh, passedBefore));
  const isWholeFile = ({ id, file, failure }: Outcome): boolean => failure === 'load' || id === file;
  const regressions = fresh.filter((test) => broken.has(test) || (isWholeFile(test) && files.has(test.file)));
  const altered = intersect(without(fresh, regressions), failed(before));
  const added = without(fresh, [...regressions, ...altered]);
  const isHopeless = old.every(isTolerable) && failsThroughout(trial.current);
  const isWhole = !old.every(isTolerable);
  const isTask = old.some((test) => mayBeTheTask(trial, test));
  const advice = isWhole ? 'only_tests' : isHopeless || isTask ? undefined : 'tolerate';
  return [
    ...missing,
    ...reasonIfAny(
      'regression',
      regressions,
      'passed before the change and now fails',
      'passed before the change and now fail',
    ),
    ...reasonIfAny(
      'regression',
      doubted,
      `fails after the change to ${listed(borrowed)}`,
      `fail after the change to ${listed(borrowed)}`,
      'What is installed or built comes from that change, so nothing shows that the failure is older.',
    ),
    ...reasonIfAny(
      'tests_failed',
      altered,
      'fails in another way than before the change',
      'fail in another way than before the change',
    ),
    ...reasonIfAny('tests_failed', added, 'fails', 'fail'),
    ...reasonIfAny(
      'tests_failed',
      old,
      isTask ? 'still fails' : 'fails, as it already did before the change',
      isTask ? 'still fail' : 'fail, as they already did before the change',
      isWhole ? 'A suite that fails as a whole cannot be tolerated.' : '',
    ).map((reason): Reason => {
      const none = `test passes${firstError(old)}`;
      return isHopeless
        ? { ...reason, cause: `no ${none}`, message: `No ${none}. ${reason.message}`, brief: `No ${none}.` }
        : { ...reason, ...(advice && { advice }) };
    }),
  ];
}

/** To tolerate the failure that a task is there to mend would pass a change that does not do its job. */
function mayBeTheTask({ state, baseline, current }: Trial, { id, file }: Outcome): boolean {
  const { write, kind, objective, acceptance_criteria } = state.contract;
  if (!write.first_draft) return false;
  const words = [objective, ...acceptance_criteria, ...(state.brief?.anchors ?? []).map(({ path }) => path)];
  const names = [id, file, id.split(/ > |::/).at(-1)].filter((name) => typeof name === 'string');
  if (names.some((name) => words.some((text) => text.includes(name)))) return true;
  const mended = intersect(passed(outcomes(current)), baseline ? failed(outcomes(baseline)) : []);
  return kind !== 'feature' && kind !== 'refactor' && mended.length === 0;
}

/** Where nothing passes, tolerating what fails would leave nothing to judge the change by. */
export function failsThroughout(run: CheckRun): boolean {
  const tests = outcomes(run).filter(({ command }) => command.role === 'test');
  return tests.length > 0 && passed(tests).length === 0;
}

function firstError([first]: Outcome[]): string {
  const error = first && errorOf(first);
  return error ? ` (${error})` : '';
}

/** The failures that `--allow-baseline-failures` would tolerate. */
export function baselineFailures(trial: Trial, failures: Outcome[]): Outcome[] {
  return oldFailures(trial, failures.filter(isTolerable));
}

/** A failure is known to be old only if the base fails in the same way, on what is its own. */
function oldFailures({ state, current, baseline, trace }: Trial, failures: Outcome[]): Outcome[] {
  if (!baseline || (trace && trace.borrowed.length > 0)) return [];
  const atBase = failed(outcomes(baseline));
  const shared = intersect(failures, atBase);
  if (!trace) return shared;

  const kindOf = ({ id, failure = 'error' }: Outcome): string => `${failure} ${id}`;
  // The frames of a stack and the numbers of lines move with any edit.
  const wordsOf = (test: Outcome): string =>
    `${kindOf(test)} ${(test.message ?? '').replace(/^\s*at .*|:\d+(:\d+)?|\bline \d+|"(line|column)": \d+/gm, '').replace(/\s+/g, ' ')}`;
  const others = Object.values(state.checks).flatMap((run) =>
    run?.tree === current.tree && run !== current ? failed(outcomes(run)) : [],
  );
  const [kinds, words, repeated] = [
    new Set(atBase.map(kindOf)),
    new Set(atBase.map(wordsOf)),
    new Set(others.map(wordsOf)),
  ];
  // A message that holds a time or a random value differs between any two runs, and then says nothing.
  const readsAnew = (test: Outcome): boolean => repeated.has(wordsOf(test)) && !words.has(wordsOf(test));
  return shared.filter((test) => kinds.has(kindOf(test)) && !readsAnew(test));
}

/** A suite that fails as a whole could hide any new failure behind the old one. */
function isTolerable({ wholeCommand, command, file, id }: Outcome): boolean {
  return wholeCommand ? command.role === 'plain' : file !== null || id !== command.command;
}

function toleratedAmong(trial: Trial, failures: Outcome[]): Outcome[] {
  const { contract, accepted } = trial.state;
  return baselineFailures(trial, failures).filter((test) =>
    isNamed(test, contract.accept.baseline_failures, accepted.baseline_failures),
  );
}

function judgeFlakes({ state, current, baseline }: Trial, flaky: Outcome[]): Judgement {
  const accepted = flaky.filter((test) =>
    isNamed(test, state.contract.accept.flaky_tests, state.accepted.flaky_tests),
  );
  const rest = without(flaky, accepted);
  const atBase = intersect(rest, flakyIn(state, state.base.tree));
  const blocking = without(rest, atBase);

  const known = baseline ? intersect(blocking, outcomes(baseline)) : [];
  if (baseline && known.length > 0) {
    const request = rerunOf(baseline, filesOf(known));
    if (!findRun(state, request)) return needsRun(request);
  }

  const onlyInCopy =
    current.place === 'workspace' && intersect(blocking, passed(outcomes(current))).length > 0;
  const advice = onlyInCopy
    ? 'The failure was in a clean copy: fix what depends on an earlier test or run.'
    : 'There is nothing to repair until the result is stable.';
  return {
    steps: [],
    reasons: reasonIfAny(
      'flaky_test',
      blocking,
      'failed in one run and passed in another',
      'failed in one run and passed in another',
      advice,
    ).map((reason): Reason => (onlyInCopy ? reason : { ...reason, advice: 'accept_flaky' })),
    notes: [
      ...(accepted.length > 0 ? [`Flaky, and accepted by you: ${listed(ids(accepted), 50)}.`] : []),
      ...(atBase.length > 0 ? [`Flaky, without the change too: ${listed(ids(atBase), 50)}.`] : []),
    ],
  };
}

export function reasonIfAny(
  code: Reason['code'],
  tests: Outcome[],
  one: string,
  many: string,
  advice = '',
): Reason[] {
  if (tests.length === 0) return [];
  const noun = tests.every(({ wholeCommand }) => wholeCommand) ? 'command' : 'test';
  return [testReason(code, `${count(tests.length, noun)} ${tests.length === 1 ? one : many}`, tests, advice)];
}
