// Runs the tests on a snapshot with a fault put in, to see whether they notice.
import type { CheckRun } from '../../core/gate/check-run';
import { checkOf, findRun } from '../../core/gate/runs';
import { failed, faults, ids, isTest, outcomes, subtract } from '../../core/gate/test-results';
import type { TreeId } from '../../core/snapshot';
import type { Override } from '../../ports/workspace';
import type { StepContext } from '../../ports/step-context';
import { executeCheck } from './execute';

export type Notice =
  | { outcome: 'caught'; tests: string[] }
  | { outcome: 'unnoticed' | 'unbuilt' | 'hung' | 'late' }
  | { outcome: 'unknown'; why: string };

export type TryFault = (overrides: Override[], only: string[] | null, deadline: number) => Promise<Notice>;

const lengthOf = ({ results }: CheckRun): number =>
  results.reduce((sum, { duration_ms }) => sum + duration_ms, 0);

export function faultyRuns(snapshot: TreeId, context: StepContext): TryFault {
  const { state, workspace } = context;
  const confined = state.rounds.at(-1)?.origin === 'written' && state.preview?.sandbox.on === true;
  const run = async (tree: TreeId, only: string[] | null, deadline: number): Promise<CheckRun> => {
    const request = checkOf(tree, { only, tests_only: true });
    return (
      findRun(state, request) ??
      executeCheck(
        request,
        { confined, purpose: 'Seeing whether the tests notice a fault' },
        { ...context, deadline },
      )
    );
  };
  // Some tests fail only because they run alone or in a copy, and that is no fault's doing.
  const controls = new Map<string, Promise<CheckRun>>();

  return async (overrides, only, deadline) => {
    if (context.now() >= deadline) return { outcome: 'late' };
    const key = JSON.stringify(only);
    const pending = controls.get(key) ?? run(snapshot, only, deadline);
    controls.set(key, pending);
    const control = await pending;
    if (context.now() + lengthOf(control) >= deadline) return { outcome: 'late' };
    const [unusable] = faults(control);
    if (unusable) return { outcome: 'unknown', why: unusable.message };

    const tree = await workspace.compose(snapshot, overrides);
    // A fault can make a loop endless.
    const limit = context.now() + 10_000 + 4 * lengthOf(control);
    const faulty = await run(tree, only, Math.min(deadline, limit));
    const [fault] = faults(faulty);
    if (fault?.code === 'check_timeout') return { outcome: limit < deadline ? 'hung' : 'late' };
    if (fault) return { outcome: 'unknown', why: fault.message };
    const broken = subtract(failed(outcomes(faulty)), failed(outcomes(control)));
    const noticed = broken.filter(
      (test) => isTest(test) || (test.command.role === 'test' && test.command.tests === null),
    );
    if (noticed.length > 0) return { outcome: 'caught', tests: ids(noticed) };
    return { outcome: broken.length > 0 ? 'unbuilt' : 'unnoticed' };
  };
}
