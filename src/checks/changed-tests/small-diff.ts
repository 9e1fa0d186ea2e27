import { structuredPatch } from 'diff';
import type { Span } from '../../toolchains/divider';
import type { DataEdit } from './data-edits';
import { contextBeyond, type Unit } from './units';

function linesOf(text: string, { start, end }: Span): string {
  const lines =
    text.slice(text.lastIndexOf('\n', start) + 1, end) + (text.slice(end).split('\n', 1)[0] ?? '');
  return `${lines.replaceAll('\r', '')}\n`;
}

/** One test before and after, with the helpers and tables of its file that changed for it. */
export function testDiff(before: Unit, after: Unit | null): string {
  const textOf = (unit: Unit, other: Unit | null): string =>
    [...(other ? contextBeyond(unit, other) : []), unit]
      .map((span) => linesOf(unit.file.text, span))
      .join('');
  const options = { context: 2, maxEditLength: 5000 };
  const patch = structuredPatch(
    '',
    '',
    textOf(before, after),
    after ? textOf(after, before) : '',
    '',
    '',
    options,
  );
  return (patch?.hunks ?? []).map(({ lines }) => lines.join('\n')).join('\n …\n');
}

export function dataDiff({ removed, added }: DataEdit): string {
  return [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)].join('\n');
}
