import { faultText, linesText, type LineRange } from '../core/gate/tested-lines';
import { count } from '../core/wording';
import type { RunView } from './run-view';

/** Something that the tests leave open about some changed lines. */
export interface Untested extends LineRange {
  key: string;
  kind: 'unrun' | 'unproven';
  text: string;
  /** What Write Tests for This needs. */
  pin?: { path: string; line: number; survivor?: number };
}

export function gapsOf({ tested_lines, probes }: Pick<RunView, 'tested_lines' | 'probes'>): Untested[] {
  const unrun = tested_lines.unrun.map((range, index): Untested => ({
    ...range,
    key: `unrun:${index}`,
    kind: 'unrun',
    pin: { path: range.path, line: range.line_start },
    text: `No test runs ${range.line_end > range.line_start ? 'these lines' : 'this line'}.`,
  }));
  const unproven = probes.flatMap(({ outcome, path, line_start, line_end }, index): Untested[] => {
    const text = 'No test notices when this change is taken out.';
    return outcome === 'unproven'
      ? [{ path, line_start, line_end, key: `probe:${index}`, kind: 'unproven', text }]
      : [];
  });
  const survivors = (tested_lines.mutants?.survivors ?? []).map((mutant, index): Untested => {
    const { path, line } = mutant;
    const text = `Nothing fails if ${faultText(mutant)}.`;
    return {
      path,
      line_start: line,
      line_end: line,
      key: `mutant:${index}`,
      kind: 'unproven',
      text,
      pin: { path, line, survivor: index },
    };
  });
  const closer = [...unrun, ...survivors];
  const isSaid = (hunk: Untested): boolean =>
    closer.some(
      ({ path, line_start }) =>
        path === hunk.path && line_start >= hunk.line_start && line_start <= hunk.line_end,
    );
  return [...closer, ...unproven.filter((hunk) => !isSaid(hunk))];
}

/** In sentences. Empty where there is nothing to say, as for a change to documents. */
export function linesSummary({ tested_lines: lines, gate, contract }: RunView): string[] {
  if (gate?.cells.current.state !== 'passed' || !contract.proof.measure_lines) return [];
  return [
    ...(lines.changed > 0 ? [`${linesText(lines)}.`] : []),
    ...(lines.mutants ? [mutantsText(lines.mutants)] : []),
    ...(lines.why ? [`Not measured${lines.changed > 0 ? ' in full' : ''}: ${lines.why}`] : []),
  ];
}

function mutantsText({ tried, caught, untried }: NonNullable<RunView['tested_lines']['mutants']>): string {
  const rest = untried > 0 ? ` ${untried} more could not be tried in time.` : '';
  return tried === 0
    ? `No small fault was tried.${rest}`
    : `The tests caught ${caught} of ${count(tried, 'small fault')} put into them.${rest}`;
}

/** Lines that are only proposed are not in the workspace, where such tests start from. */
export const canWriteTests = ({ status, candidate, contract }: RunView): boolean =>
  status !== 'running' && candidate === null && contract.pin === undefined;
