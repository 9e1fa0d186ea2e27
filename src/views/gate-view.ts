import type { Gate } from '../core/gate';
import type { CheckRun, CommandResult, TestCase } from '../core/gate/check-run';
import { faults, isGreen, outcomes } from '../core/gate/test-results';
import type { Reason } from '../core/reasons';
import { anyReason } from '../core/reasons';
import type { RunState } from '../core/run/state';
import type { CellView, GateView } from './run-view';

export function gateView(state: RunState, gate: Gate, reasons: Reason[]): GateView {
  const { current, baseline, base_tests, red_proof } = gate.runs;
  const settled = gate.steps.length === 0;
  const absent = !settled
    ? 'pending'
    : gate.state === 'unavailable' && current
      ? 'unavailable'
      : 'not_needed';
  const cell = (run: CheckRun | null, good: boolean | null, same = false): CellView => ({
    state: run === null ? absent : faults(run).length > 0 ? 'error' : isGreen(run) ? 'passed' : 'failed',
    same: run !== null && same,
    good: run && good,
    ...counts(run?.results.flatMap(({ tests }) => tests ?? []) ?? []),
    cached: run?.cached ?? false,
    log: (run?.results.find(({ exit_code }) => exit_code !== 0) ?? run?.results.at(-1))?.log ?? null,
  });

  const named = new Set([...reasons, ...gate.reasons].flatMap(({ tests }) => tests ?? []));
  const all = [current, base_tests, baseline]
    .flatMap((run) => (run ? outcomes(run) : []))
    .filter(({ id }) => named.has(id));
  // Where a test failed anywhere, that is the run to show.
  const telling = [...all.filter(({ status }) => status === 'failed'), ...all].reverse();
  const tests = new Map(
    telling.map(({ id, file, line, status, failure, message }) => [
      id,
      { id, file, line, status, failure, message },
    ]),
  );

  const currentGood =
    current !== null && faults(current).length === 0 && !anyReason(gate.reasons, 'fails', 'current');
  return {
    state: gate.state,
    red_to_green: gate.red_to_green,
    unchanged: current?.tree === state.base.tree,
    cells: {
      baseline: cell(baseline, null),
      red_proof: cell(red_proof, gate.red_to_green.length > 0, red_proof?.tree === state.base.tree),
      base_tests: cell(base_tests, !anyReason(gate.reasons, 'fails', 'base_tests'), base_tests === current),
      current: cell(current, settled || (current !== null && isGreen(current)) ? currentGood : null),
    },
    new_tests: (current && state.new_tests[current.tree]) ?? null,
    commands: [...(current?.results ?? []), ...staticCommands(state, current)].map(
      ({ tests: own, ...result }) => ({ ...result, ...counts(own ?? []) }),
    ),
    tests: [...tests.values()].reverse(),
  };
}

/** One that fails as it did before, or that could not tell, is a note and no failed command. */
function staticCommands({ static_checks }: RunState, current: CheckRun | null): CommandResult[] {
  const plain = {
    role: 'plain',
    runner: null,
    fault: null,
    tests: null,
    narrowed: false,
    excerpt: '',
  } as const;
  return (static_checks[current?.tree ?? ''] ?? [])
    .filter(({ outcome }) => outcome === 'passed' || outcome === 'failed')
    .map(({ command, exit_code, duration_ms, log }) => ({ ...plain, command, exit_code, duration_ms, log }));
}

function counts(tests: TestCase[]): Record<TestCase['status'], number> {
  const having = (status: TestCase['status']): number =>
    tests.filter((test) => test.status === status).length;
  return { passed: having('passed'), failed: having('failed'), skipped: having('skipped') };
}
