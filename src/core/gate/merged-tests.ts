/** What opens a test, with its name, in the languages that Panda knows. */
const heading =
  /\b(?:def|func|fn|void|fun|class) \w+(?:\(t \*testing\.T\))?|\b(?:test|it|describe|suite|t\.Run)(?:\.\w+)?\(\s*(["'`]).*?\1/g;
/** Imports, comments, attributes and descriptions check nothing. */
const inert = /^\s*(?:import |from |use |package |\/\/|\/?\*|#|"""|'''|@DisplayName)|\brequire\(/;
const failureMessage = /\bt\.(?:Error|Fatal|Fail)\w*\(.*/;
/** What a check is made of: numbers, strings, and the names that it calls. */
const substance = /\b\d[\w.]*|"[^"\n]*"|'[^'\n]*'|\b[a-z_]\w*(?=\()/gi;
/** Words that any test has, whatever it checks. */
const scaffolding = /^(?:function|async|if|for|assert\w*|expect|to[A-Z]\w*|\w*[eE]qual\w*|ok|end)$/;

/**
 * The files whose removed tests were merged into others, as opposed to deleted or switched off: either only
 * headings and repeated lines went, or most of what the removed lines held is on lines that the change adds.
 * The patches must show whole files.
 */
export function mergedFiles(diffs: { path: string; patch: string | null }[]): string[] {
  const kept = new Set(wordsOf(diffs.flatMap(({ patch }) => linesOf(patch, '+'))));
  return diffs.flatMap(({ path, patch }) => {
    const [removed, added] = [linesOf(patch, '-'), linesOf(patch, '+')];
    const present = new Set([...linesOf(patch, ' '), ...added].map(withoutHeading));
    const lost = removed.filter((line) => !present.has(withoutHeading(line)));
    const words = wordsOf(lost);
    const merged =
      words.length === 0
        ? headingsIn(removed) > headingsIn(added) && !lost.some((line) => /assert|expect/.test(line))
        : words.filter((word) => kept.has(word)).length > words.length / 2;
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

function wordsOf(lines: string[]): string[] {
  const words = lines.flatMap(
    (line) => withoutHeading(line).replace(failureMessage, '').match(substance) ?? [],
  );
  return [
    ...new Set(words.filter((word) => !scaffolding.test(word)).map((word) => word.replaceAll("'", '"'))),
  ];
}

function headingsIn(lines: string[]): number {
  return lines.flatMap((line) => line.match(heading) ?? []).length;
}
