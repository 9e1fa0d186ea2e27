/** Tells the runner's part of a file from the rest. Both methods throw on text that cannot be parsed. */
export interface Divider {
  /** Each part in a form that is equal whenever the part means the same. An absent part is "". */
  divide(text: string): { code: string; setup: string };
  /** The first text's code with the second text's test set-up. */
  graft(code: string, setup: string): string;
}

export interface Span {
  start: number;
  end: number;
}

export interface Replacement extends Span {
  text: string;
}

/** The replacements must not overlap. Insertions at one place keep their order. */
export function replaceSpans(text: string, replacements: Replacement[]): string {
  let result = '';
  let position = 0;
  for (const { start, end, text: inserted } of replacements.toSorted(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    result += text.slice(position, start) + inserted;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}

export const removal = ({ start, end }: Span): Replacement => ({ start, end, text: '' });
export const insertion = (at: number, text: string): Replacement => ({ start: at, end: at, text });

export function divideBySpans(text: string, spans: Span[]): { code: string; setup: string } {
  const tidy = (part: string): string =>
    part
      .replace(/\r/g, '')
      .replace(/\n\s*\n/g, '\n')
      .trim();
  return {
    code: tidy(replaceSpans(text, spans.map(removal))),
    setup: tidy(spans.map(({ start, end }) => text.slice(start, end).trim()).join('\n')),
  };
}

/** Blanks what the pattern matches, such as strings and comments, and keeps every offset. */
export const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** The offset just past the bracket that closes the one at `open`, in text whose strings are blanked. */
export function closingBracket(masked: string, open: number): number {
  let depth = 0;
  for (let index = open; index < masked.length; index++) {
    const character = masked.charAt(index);
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) && --depth === 0) return index + 1;
  }
  throw new Error('a bracket is not closed');
}
