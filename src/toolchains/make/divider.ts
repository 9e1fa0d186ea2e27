import { divideBySpans, insertion, replaceSpans, type Divider, type Span } from '../divider';
import { makefileNames, parseMakefile, reachedEntries, type MakeEntry } from './makefile';

/** The rules that these lists of targets reach are test set-up. */
export function makeDivider(targets: string[][]): Divider {
  // Exports and special targets such as .IGNORE reach every recipe.
  const global = /^(\.(IGNORE|ONESHELL|SHELLFLAGS|EXPORT_ALL_VARIABLES)|SHELL|MAKEFLAGS)$/;
  function reached(text: string): MakeEntry[] {
    const entries = parseMakefile(text);
    const used = new Set(targets.flatMap((list) => reachedEntries(entries, list)));
    const steers = ({ names, start }: MakeEntry): boolean =>
      names.some((name) => global.test(name)) ||
      /^(export|[-s]?include)\s/.test(text.slice(start, start + 10));
    return entries.filter((entry) => used.has(entry) || (targets.length > 0 && steers(entry)));
  }
  const keyOf = ({ kind, names, value }: MakeEntry): string => `${kind} ${names.join(' ') || value}`;
  return {
    namesakes: makefileNames,
    divide: (text) => divideBySpans(text, reached(text)),
    graft(code, setup) {
      const incoming = reached(setup);
      const keys = new Set(incoming.map(keyOf));
      const outgoing = new Set(reached(code).map(({ start }) => start));
      const textOf = ({ start, end }: Span): string => `${setup.slice(start, end).trimEnd()}\n`;
      // Entries take the place of their namesakes, since order and conditionals matter to make.
      const replaced = parseMakefile(code)
        .filter((entry) => outgoing.has(entry.start) || keys.has(keyOf(entry)))
        .map((entry) => {
          const at = incoming.findIndex((other) => keyOf(other) === keyOf(entry));
          return { ...entry, text: at < 0 ? '' : incoming.splice(at, 1).map(textOf).join('') };
        });
      const added = incoming.map((entry) =>
        insertion(entry.kind === 'rule' ? code.length : 0, `\n${textOf(entry)}`),
      );
      return replaceSpans(code, [...replaced, ...added]);
    },
  };
}
