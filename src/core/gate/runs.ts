import type { Judgement } from '../decide/judgement';
import { needs } from '../decide/judgement';
import type { RunState } from '../run/state';
import type { TreeId } from '../snapshot';
import type { CheckRequest, CheckRun } from './check-run';
import { checkKey } from './check-run';
import type { Outcome } from './test-results';
import { failed, faults, intersect, outcomes, passed, subtract } from './test-results';

export function checkOf(tree: TreeId, options: Partial<CheckRequest> = {}): CheckRequest {
  return { tree, place: 'scratch', only: null, tests_only: false, rerun: false, ...options };
}

/** The request, then the fuller runs of the same tree in the same place, which answer it too. */
function withFullerRuns(request: CheckRequest): CheckRequest[] {
  return [request, { ...request, only: null }, { ...request, only: null, tests_only: false }];
}

export function isNarrowed({ results }: CheckRun): boolean {
  return results.some(({ narrowed }) => narrowed);
}

export function findRun(state: RunState, request: CheckRequest): CheckRun | undefined {
  return withFullerRuns(request)
    .map((candidate) => state.checks[checkKey(candidate)])
    .find((run) => run !== undefined);
}

/** The files whose change voided the tree's run in the workspace. */
export function movedDuringChecks(state: RunState, tree: TreeId): string[] {
  return findRun(state, checkOf(tree, { place: 'workspace' }))?.moved ?? [];
}

export function needsRun(request: CheckRequest): Judgement {
  return needs({ type: 'check', request });
}

/** Tests that failed in one run of the tree and passed in another. */
export function flakyIn(state: RunState, tree: TreeId): Outcome[] {
  const runs = Object.keys(state.checks)
    .sort()
    .flatMap((key) => state.checks[key] ?? [])
    .filter((run) => run.tree === tree && run.moved.length === 0 && faults(run).length === 0);
  // With hidden set-up, the workspace and the copy do not run the same thing.
  const hides = state.measures[tree]?.hidden_setup !== undefined;
  const flaky = runs.flatMap((one) =>
    runs
      .filter((other) => other !== one && (!hides || other.place === one.place))
      .flatMap((other) => recovered(outcomes(one), outcomes(other))),
  );
  return [...new Map(flaky.map((test) => [test.id, test])).values()];
}

/** The failures of one run that passed in the other. */
export function recovered(one: Outcome[], other: Outcome[]): Outcome[] {
  const gone = subtract(failed(one), failed(other));
  const tests = gone.filter(({ failure }) => failure !== 'load');
  const loaded = gone.filter(
    ({ failure, file, command }) =>
      failure === 'load' &&
      passed(other).some((test) =>
        test.wholeCommand ? test.command.command === command.command : file !== null && test.file === file,
      ),
  );
  return [...intersect(tests, passed(other)), ...loaded];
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
