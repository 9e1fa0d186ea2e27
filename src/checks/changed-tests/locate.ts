import type { TestCase } from '../../core/gate/check-run';
import type { Unit } from './units';

/** Runners spell a title in their own way: with underscores for spaces, or without its escapes. */
const spelled = (text: string): string =>
  ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')} `;
const placeholder = /%[a-z#]|\$\{[^}]*\}|\$\w+/i;

/** The test in the source that a runner's result is about. */
export function locate(
  { id, file, line }: Pick<TestCase, 'id' | 'file' | 'line'>,
  units: Unit[],
): Unit | null {
  const own = units.filter((unit) => file === null || unit.file.path === file);
  const title = spelled(file !== null && id.startsWith(file) ? id.slice(file.length) : id);
  const bare = spelled(id.replace(/\[.*\]$|\(\)$/s, ''));
  const fit = (unit: Unit): number => {
    const parts = unit.names.map((name) =>
      name
        .split(placeholder)
        .map(spelled)
        .filter((part) => part.trim()),
    );
    const last = parts.at(-1) ?? [];
    if (!last.every((part) => title.includes(part))) return 0;
    const isWhole = last.length > 0 && bare.endsWith(last.at(-1) ?? '');
    // A result below a test's name is one of its cases. Anything else that only contains the name is another test.
    const isParent = new RegExp(
      `(^|[\\s>:./])${(unit.names.at(-1) ?? '').replace(/\W/g, '\\$&')}(/| > |[[(]|::| \\()`,
    ).test(id);
    if (!isWhole && !isParent && !placeholder.test(unit.names.at(-1) ?? '')) return 0;
    const matched = parts.flat().filter((part) => title.includes(part));
    return (isWhole ? 1000 : 1) + matched.join('').length + (unit.line === line ? 0.5 : 0);
  };
  const [best] = own.map((unit) => ({ unit, fit: fit(unit) })).sort((a, b) => b.fit - a.fit);
  if (best && best.fit > 0) return best.unit;
  const byLine =
    file === null || line === undefined
      ? []
      : own.filter(
          ({ file: { text }, end, line: first }) =>
            first <= line && line <= text.slice(0, end).split('\n').length,
        );
  return byLine.at(-1) ?? null;
}
