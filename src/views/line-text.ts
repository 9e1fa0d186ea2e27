import { linesText, type LineRange } from '../core/gate/tested-lines';
import type { RunView } from './run-view';

/** Something that the tests leave open about some changed lines. */
export interface Gap extends LineRange {
  key: string;
  kind: 'unrun' | 'unproven';
  text: string;
}

export function gapsOf({ tested_lines, probes }: Pick<RunView, 'tested_lines' | 'probes'>): Gap[] {
  const unrun = tested_lines.unrun.map((range, index): Gap => ({
    ...range,
    key: `unrun:${index}`,
    kind: 'unrun',
    text: `No test runs ${range.line_end > range.line_start ? 'these lines' : 'this line'}.`,
  }));
  const unproven = probes.flatMap(({ outcome, path, line_start, line_end }, index): Gap[] => {
    const text = 'No test notices when this change is taken out.';
    return outcome === 'unproven' ? [{ path, line_start, line_end, key: `probe:${index}`, kind: 'unproven', text }] : [];
  });
  return [...unrun, ...unproven];
}

/** In sentences. Empty where there is nothing to say, as for a change to documents. */
export function linesSummary({ tested_lines: lines, gate }: Pick<RunView, 'tested_lines' | 'gate'>): string[] {
  if (gate?.cells.current.state !== 'passed') return [];
  return [
    ...(lines.changed > 0 ? [`${linesText(lines)}.`] : []),
    ...(lines.why ? [`Not measured${lines.changed > 0 ? ' in full' : ''}: ${lines.why}`] : []),
  ];
}
