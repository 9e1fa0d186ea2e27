import type { Judgement } from '../decide/judgement';
import { against, needs, noted } from '../decide/judgement';
import type { RunState } from '../run/state';
import { count, listed } from '../wording';
import type { CheckRun } from './check-run';
import type { FileLines, Mutant, Mutation } from './line-record';

export interface LineRange {
  path: string;
  line_start: number;
  line_end: number;
}

/** Which of the changed lines the tests ran. */
export interface TestedLines {
  state: 'measured' | 'partial' | 'unavailable';
  why?: string;
  /** Executable lines of which it is known whether they ran. */
  changed: number;
  run: number;
  unrun: LineRange[];
  /** Null until the change is probed. */
  mutants: (Omit<Mutation, 'survivors'> & { survivors: Omit<Mutant, 'edit'>[] }) | null;
}

export const rangeText = ({ path, line_start, line_end }: LineRange): string =>
  `${path}:${line_start}${line_end > line_start ? `-${line_end}` : ''}`;

export const linesText = ({ run, changed }: TestedLines): string =>
  `${run} of ${count(changed, 'changed line')} ran`;

export const faultText = ({ before, after }: Omit<Mutant, 'edit'>): string =>
  `\`${before}\` ${after === '' ? 'is left out' : `becomes \`${after}\``}`;

/** Undefined for a run that was not measured. */
export function linesOf({ marked_lines }: RunState, current: CheckRun): FileLines[] | undefined {
  return current.lines?.map(
    (file) => marked_lines[current.tree]?.find(({ path }) => path === file.path) ?? file,
  );
}

export function testedLines(state: RunState, current: CheckRun | null): TestedLines {
  const files = (current && linesOf(state, current))?.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  if (!files) {
    const why = !current
      ? 'No tests were run.'
      : state.contract.proof.measure_lines
        ? 'The tests were not watched.'
        : 'proof.measure_lines is off.';
    return { state: 'unavailable', why, changed: 0, run: 0, unrun: [], mutants: null };
  }
  const run = files.reduce((sum, { ran }) => sum + ran.length, 0);
  const changed = files.flatMap(({ unrun }) => unrun).reduce((sum, { statements }) => sum + statements, run);
  const unrun = files.flatMap(({ path, unrun }) =>
    unrun.map(({ line_start, line_end }) => ({ path, line_start, line_end })),
  );
  const causes = [...new Set(files.flatMap(({ why }) => why ?? []))].map(
    (cause) =>
      `${cause} (${listed(
        files.filter(({ why }) => why === cause).map(({ path }) => path),
        3,
      )}).`,
  );
  const mutation = state.mutations[current?.tree ?? ''];
  const survivors =
    mutation?.survivors.map(({ path, line, before, after }) => ({ path, line, before, after })) ?? [];
  const mutants = mutation ? { ...mutation, survivors } : null;
  if (causes.length === 0) return { state: 'measured', changed, run, unrun, mutants };
  return {
    state: changed > 0 ? 'partial' : 'unavailable',
    why: causes.join(' '),
    changed,
    run,
    unrun,
    mutants,
  };
}

/** Lines are information, unless the project requires them. Then what is not known does not pass either. */
export function judgeTestedLines(state: RunState, current: CheckRun | null): Judgement {
  if (!current) return noted();
  if (linesOf(state, current)?.some(({ deferred }) => deferred))
    return needs({ type: 'mark_lines', snapshot: current.tree });
  if (!state.contract.proof.require_tested_lines) return noted();
  const { changed, run, unrun, why } = testedLines(state, current);
  if (unrun.length > 0) {
    return against({
      code: 'untested_lines',
      message: `No test runs ${count(changed - run, 'changed line')}: ${listed(unrun.map(rangeText), 10)}. Add tests that do, as proof.require_tested_lines asks.`,
      paths: [...new Set(unrun.map(({ path }) => path))],
    });
  }
  if (why === undefined) return noted();
  const message = `It is not known whether the tests run every changed line, as proof.require_tested_lines asks. ${why}`;
  return against({ code: 'lines_unmeasured', message });
}
