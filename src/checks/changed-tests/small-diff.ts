import { structuredPatch } from 'diff';
import type { DataEdit } from './data-edits';
import { contextBeyond, type Unit } from './units';

/** One test before and after, with the helpers and tables of its file that changed for it. */
export function testDiff(before: Unit, after: Unit | null): string {
  const textOf = (unit: Unit, other: Unit | null): string =>
    [...(other ? contextBeyond(unit, other) : []), unit]
      .map(
        ({ start, end }) =>
          `${unit.file.text.slice(unit.file.text.lastIndexOf('\n', start) + 1, end).replaceAll('\r', '')}\n`,
      )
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
