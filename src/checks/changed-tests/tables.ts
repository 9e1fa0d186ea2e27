// The rows of a test's table of cases, whose last cell is what the case expects.
import { isInside, type Span } from '../../toolchains/divider';
import { wordsOf, type Token } from '../../toolchains/tokens';
import type { Changed } from './expectations';
import { spanning, textOf, type Side } from './side';

export interface TableRow extends Span {
  cells: Token[][];
}

/** Bracketed lists that stand directly in another, outside any assertion. The outermost ones come last. */
export function rowsIn({ tokens, claims }: Side): TableRow[] {
  const rows: TableRow[] = [];
  const open: (TableRow & { isRow: boolean })[] = [];
  for (const [at, token] of tokens.entries()) {
    const mark = token.role === 'mark' ? token.text : '';
    const closed = /^[)\]}]$/.test(mark) ? open.pop() : undefined;
    if (closed?.isRow && closed.cells.length > 1) rows.push({ ...closed, end: token.end });
    for (const outer of open) {
      if (mark === ',' && outer === open.at(-1)) outer.cells.push([]);
      else outer.cells.at(-1)?.push(token);
    }
    if (/^([([{]|\$\{)$/.test(mark))
      open.push({ ...token, cells: [[]], isRow: /^[,[{]$/.test(tokens[at - 1]?.text ?? '') });
  }
  const isTable = ({ cells }: TableRow): boolean =>
    cells.every(([first]) => /^[([{]$/.test(first?.text ?? ''));
  return rows.filter((row) => !isTable(row) && !claims.some((claim) => isInside(row, claim)));
}

/** Rows that kept all their inputs and end in another value. */
export function changedRows(old: Side, now: Side): Changed[] {
  const inputsOf = ({ cells }: TableRow): string => cells.slice(0, -1).map(wordsOf).join(' , ');
  const whole = ({ cells }: TableRow): string => cells.map(wordsOf).join(' , ');
  const [before, after] = [rowsIn(old), rowsIn(now)];
  const [had, has] = [new Set(before.map(whole)), new Set(after.map(whole))];
  const successors = new Map(after.filter((row) => !had.has(whole(row))).map((row) => [inputsOf(row), row]));
  return before.flatMap((row) => {
    const [was, is] = [
      row.cells.at(-1),
      has.has(whole(row)) ? undefined : successors.get(inputsOf(row))?.cells.at(-1),
    ];
    if (!was || !is?.[0] || was.some(({ text }) => text === ':')) return [];
    return [{ was: textOf(old.file, spanning(was)), is: textOf(now.file, spanning(is)), at: is[0].start }];
  });
}
