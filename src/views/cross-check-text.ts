import { count, listed } from '../core/wording';
import type { CellView, GateView } from './run-view';

export interface Statement {
  text: string;
  /** Null where it is neither good nor bad. */
  good: boolean | null;
}

/** What the runs of old and new tests on old and new code have shown, in sentences. */
export function crossCheckStatements({ cells, red_to_green, state, unchanged }: GateView): Statement[] {
  const { current, baseline, base_tests, red_proof } = cells;
  const hasRun = ({ state: own }: CellView): boolean => own === 'passed' || own === 'failed';
  const statements: (Statement | false)[] = [
    hasRun(current) && {
      text: `${unchanged ? 'As committed' : 'With the change'}, ${outcome(current, ['passes', 'pass'], ['fails', 'fail'])}.`,
      good: current.good,
    },
    current.state === 'error' && { text: 'With the change, the tests did not run.', good: false },
    baseline.state === 'failed' && {
      text: `Before the change, ${outcome(baseline, ['passed', 'passed'], ['failed', 'failed'])}.`,
      good: null,
    },
    hasRun(base_tests) &&
      !base_tests.same && {
        text:
          base_tests.state === 'passed'
            ? 'The tests as they were before the change still pass on the new code.'
            : `Of the tests as they were before the change, ${base_tests.failed || 'some'} ${base_tests.failed === 1 ? 'fails' : 'fail'} on the new code.`,
        good: base_tests.good,
      },
    red_to_green.length > 0 && {
      text: `${count(red_to_green.length, 'test fails', 'tests fail')} without the change and ${red_to_green.length === 1 ? 'passes' : 'pass'} with it: ${listed(red_to_green, 3)}.`,
      good: true,
    },
    red_to_green.length === 0 &&
      hasRun(red_proof) && { text: 'No test fails without the change and passes with it.', good: null },
    state !== 'complete' &&
      current.good === true && {
        text: 'Panda could not fully compare this with the tests before the change.',
        good: null,
      },
  ];
  return statements.filter((statement) => statement !== false);
}

type Verb = [one: string, many: string];

function outcome({ state, passed, failed, skipped }: CellView, pass: Verb, fail: Verb): string {
  const tests = (amount: number, [one, many]: Verb): string => count(amount, `test ${one}`, `tests ${many}`);
  const rest = skipped > 0 ? ` (${skipped} skipped)` : '';
  if (failed > 0) return `${tests(failed, fail)} and ${passed} ${pass[passed === 1 ? 0 : 1]}${rest}`;
  if (state === 'failed') return `a command ${fail[0]}`;
  return passed > 0 ? tests(passed, pass) + rest : `the checks ${pass[1]}`;
}
