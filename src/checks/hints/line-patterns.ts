import type { Span } from '../../toolchains/divider';
import { commonPatterns, type HintRules, type Sign } from '../../toolchains/hint-rules';
import type { FileEdit } from './added-lines';

/** Where a file's comments and strings are. */
export interface Layout {
  comments: Span[];
  strings: Span[];
}

const longestLine = 500;
const lookAhead = 3;

/** For a language without a parser. */
export const guessLayout = (text: string): Layout => ({
  comments: [...text.matchAll(/^[ \t]*(\/\/|\/\*|\*|#(?!!?\[)).*/gm)].map(({ index, 0: found }) => ({
    start: index,
    end: index + found.length,
  })),
  strings: [],
});

export function findPatterns(
  { added, removed }: FileEdit,
  text: string,
  { comments, strings }: Layout,
  { patterns = [], suppression }: HintRules,
): Sign[] {
  const lines = text.split('\n');
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length + 1);

  return added.flatMap(({ line, text: code }) => {
    if (code.length > longestLine) return [];
    const offset = (starts[line - 1] ?? 0) + (lines[line - 1]?.search(/\S/) ?? 0);
    const matchesOutside = (pattern: RegExp, ignored: Span[]): boolean => {
      const match = pattern.exec(code);
      if (!match) return false;
      const [from, to] = [offset + match.index, offset + match.index + match[0].length];
      // A string that is the match and no more is a name, as of a variable of the environment.
      const isProse = ({ start, end }: Span): boolean =>
        start < from && to <= end && end - start > to - from + 2;
      return !strings.some(isProse) && !ignored.some(({ start, end }) => start <= from && from < end);
    };
    const following = lines.slice(line - 1, line + lookAhead).map((each) => each.trim());
    const signs = [...patterns, ...commonPatterns]
      .filter(({ line: pattern }) => matchesOutside(pattern, comments))
      .filter(({ onwards }) => onwards?.test(following.join('\n')) ?? true)
      .filter(({ replaces }) => !replaces || removed.some((old) => replaces.test(old)))
      .map(({ code: kind, says }) => ({ code: kind, says, line }));
    const silences = suppression !== undefined && matchesOutside(suppression, []);
    const says = 'silences a lint or type error instead of fixing it';
    return silences ? [...signs, { code: 'suppressed_diagnostic', says, line }] : signs;
  });
}
