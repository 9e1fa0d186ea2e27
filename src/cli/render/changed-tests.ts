import { standingOf, testRows, type TestRow } from '../../views/changed-tests';
import type { RunView } from '../../views/run-view';
import type { Style } from './style';
import { indented, plain } from './style';

const shownRows = 20;

export function testRowText(row: TestRow, style: Style): string {
  const colour = row.needs_acceptance || row.kind === 'weakened' ? style.warn : style.dim;
  const standing = row.needs_acceptance ? `--accept-test ${row.row}` : standingOf(row);
  return [
    `${colour(row.title)}  ${style.accent(plain(`${row.path}:${row.line}`))}  ${style.dim(standing)}`,
    ...[row.sentence, ...row.advice].map((line) => indented(plain(line))),
  ].join('\n');
}

export function testDiffText({ diff }: TestRow, style: Style): string {
  const colourOf = (line: string): Style['dim'] =>
    line.startsWith('+') ? style.good : line.startsWith('-') ? style.bad : style.dim;
  return indented(
    plain(diff)
      .split('\n')
      .map((line) => colourOf(line)(line))
      .join('\n'),
  );
}

export function changedTestLines({ changed_tests }: RunView, style: Style): string[] {
  const rows = testRows(changed_tests);
  const more =
    rows.length > shownRows ? [style.dim(`${rows.length - shownRows} more are in the report.`)] : [];
  return [...rows.slice(0, shownRows).map((row) => testRowText(row, style)), ...more];
}
