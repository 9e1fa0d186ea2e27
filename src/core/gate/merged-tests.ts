/** What opens a test, with its name, in the languages that Panda knows. */
const heading =
  /\b(?:def|func|fn|void|fun|class) \w+(?:\(t \*testing\.T\))?|\b(?:test|it|describe|suite|t\.Run)(?:\.\w+)?\(\s*(["'`]).*?\1/g;
/** What a check is made of: numbers, strings, and the names that it calls. */
const substance = /\b\d[\w.]*|"[^"\n]*"|'[^'\n]*'|\b[a-z_]\w*(?=\()/gi;
/** Imports, comments, attributes and failure messages check nothing. */
const inert = /^\s*(?:import |from |use |package |\/\/|\/?\*|#|t\.(?:Error|Fatal))|\brequire\(/;

/**
 * The files whose removed tests were merged into others, as opposed to deleted or switched off: either only
 * headings and repeated lines went, or nearly all that the removed lines held is on lines that the change adds.
 * The patches must show whole files.
 */
export function mergedFiles(diffs: { path: string; patch: string | null }[]): string[] {
  const added = diffs.flatMap(({ patch }) => linesOf(patch, '+'));
  const kept = wordsOf(added);
  return diffs.flatMap(({ path, patch }) => {
    const removed = linesOf(patch, '-');
    const staying = new Set(linesOf(patch, ' ').map(withoutHeading));
    const words = [...wordsOf(removed.filter((line) => !staying.has(withoutHeading(line))))];
    const merged =
      words.length === 0
        ? headingsIn(removed) > headingsIn(linesOf(patch, '+'))
        : words.filter((word) => kept.has(word)).length >= words.length * 0.75;
    return merged ? [path] : [];
  });
}

function linesOf(patch: string | null, sign: '+' | '-' | ' '): string[] {
  const lines = (patch ?? '').split('\n');
  return lines
    .slice(lines.findIndex((line) => line.startsWith('@@')) + 1)
    .filter((line) => line.startsWith(sign))
    .map((line) => line.slice(1))
    .filter((line) => !inert.test(line));
}

function withoutHeading(line: string): string {
  return line.replace(heading, '').trim();
}

function wordsOf(lines: string[]): Set<string> {
  const words = lines.flatMap((line) => withoutHeading(line).match(substance) ?? []);
  return new Set(words.map((word) => word.replaceAll("'", '"')));
}

function headingsIn(lines: string[]): number {
  return lines.flatMap((line) => line.match(heading) ?? []).length;
}
