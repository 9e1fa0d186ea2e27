type Awaitable<T> = T | Promise<T>;

/** Tells the runner's part of a file from the rest. Both methods throw on text that cannot be parsed. */
export interface Divider {
  /** Each part in a form that is equal whenever the part means the same. An absent part is "". */
  divide(text: string): Awaitable<{ code: string; setup: string }>;
  /** The first text's code with the second text's test set-up. */
  graft(code: string, setup: string): Awaitable<string>;
  /** The set-up to graft where the other side lacks the file, if that is not none. */
  standIn?(code: string): string;
  /** Other names under which a tool would find this file, so that a new one can hide an old one. */
  namesakes?: string[];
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

/** Blanks the text and keeps every offset. */
export const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

export const isInside = (inner: Span, outer: Span): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;

/** The spans may overlap. */
export function blankSpans(text: string, spans: Span[]): string {
  const characters = text.split('');
  for (const { start, end } of spans) {
    for (let at = start; at < end; at++) if (characters[at] !== '\n') characters[at] = ' ';
  }
  return characters.join('');
}
