import type { Anchor } from './finding';

export interface Lines {
  line_start: number;
  line_end: number;
}

/** `quote` is what matched: the model's words without the markers and line numbers that it copied along. */
export type Location =
  | ({ found: true; quote: string } & Lines)
  | { found: false; why: 'trivial' | 'absent' }
  | { found: false; why: 'ambiguous'; lines: number[] };

/** What the privacy filter leaves in place of a secret. */
export const redactionMarker = /\[REDACTED[^\]\n]{0,80}\]/g;

const fillers = new Set(
  (
    'a an and the to of or in is if else elif fi do done end then return break continue pass try finally ' +
    'const let var def fn func function class import export default async await new this self'
  ).split(' '),
);
const wordCharacter = /[\p{sc=Latin}\p{N}_]/u;
const lineNumber = /^\s*L?\d+(?:\s*[:|→│] ?|\t| {2}|\s*$|\s(?=[+-]))/;

/** Found at those lines, a quote is verified; found once elsewhere, it moves there; otherwise it dangles. */
export function locateQuote(text: string, quote: string, at: Lines, side: Anchor['side'] = 'new'): Location {
  const readings = readingsOf(quote, side).filter((reading) => !isTrivial(reading));
  if (readings.length === 0) return { found: false, why: 'trivial' };
  const file = squeezeFile(text);
  for (const reading of readings) {
    const places = placesOf(file, reading);
    if (places.length === 0) continue;
    const last = Math.max(at.line_start, at.line_end);
    const place =
      places.find(({ line_start }) => line_start === at.line_start) ??
      places.find(({ line_start, line_end }) => line_start <= last && line_end >= at.line_start) ??
      (places.length === 1 ? places[0] : undefined);
    return place
      ? { found: true, quote: reading, ...place }
      : { found: false, why: 'ambiguous', lines: places.map(({ line_start }) => line_start) };
  }
  return { found: false, why: 'absent' };
}

/** Whether a verified quote is still somewhere in the text. */
export function quoteStands(text: string, quote: string): boolean {
  return placesOf(squeezeFile(text), quote).length > 0;
}

/** A model's path as a tree names it, or null when it leaves the tree or enters `.git`. */
export function treePath(path: string): string | null {
  const slashed = path.trim().replaceAll('\\', '/');
  if (/^(\/|~\/|[a-z]:\/)/i.test(slashed) || slashed.includes('\0')) return null;
  const names: string[] = [];
  for (const name of slashed.split('/')) {
    if (name.toLowerCase() === '.git') return null;
    if (name === '..') {
      if (names.pop() === undefined) return null;
    } else if (name !== '' && name !== '.') {
      names.push(name);
    }
  }
  return names.join('/');
}

/** The quote as given comes first, since real code can also start with a number or a sign. */
function readingsOf(quote: string, side: Anchor['side']): string[] {
  const given = quote.split(/\r\n?|\n/);
  const unfenced = given.filter((line) => !/^\s*```\w*\s*$/.test(line));
  const unnumbered = withoutNumbers(unfenced);
  const readings = [
    given,
    unfenced,
    unnumbered,
    withoutMarkers(unnumbered, side),
    withoutNumbers(withoutMarkers(unfenced, side)),
  ];
  return [...new Set(readings.map((lines) => lines.join('\n').trim()))];
}

function withoutNumbers(lines: string[]): string[] {
  const numbered = lines.every((line) => line.trim() === '' || lineNumber.test(line));
  return numbered ? lines.map((line) => line.replace(lineNumber, '')) : lines;
}

function withoutMarkers(lines: string[], side: Anchor['side']): string[] {
  const [own, other] = side === 'base' ? ['-', '+'] : ['+', '-'];
  const kept = lines.filter(
    (line) => !line.startsWith(other) && !/^(@@ |\+\+\+ |--- |\\ No newline)/.test(line),
  );
  const stripped = kept.map((line) => (line.startsWith(own) ? line.slice(1) : line));
  // A quote of the other side alone is simply not here, which is a different fault from being trivial.
  return stripped.some((line) => line.trim() !== '') ? stripped : lines;
}

function isTrivial(quote: string): boolean {
  const known = quote.replace(redactionMarker, ' ');
  const words = known.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  return known.replace(/\s/g, '').length < 3 || words.every((word) => fillers.has(word));
}

interface Squeezed {
  /** The text with each run of white space as one space. */
  text: string;
  /** Where each line that is not blank starts in it. */
  starts: { offset: number; line: number }[];
}

let lastFile: { text: string; squeezed: Squeezed } | undefined;

/** Many quotes in a row are looked for in one file. */
function squeezeFile(text: string): Squeezed {
  if (lastFile?.text !== text) lastFile = { text, squeezed: squeeze(text) };
  return lastFile.squeezed;
}

function squeeze(text: string): Squeezed {
  const starts: Squeezed['starts'] = [];
  const kept: string[] = [];
  let offset = 0;
  for (const [index, raw] of text.split('\n').entries()) {
    const line = raw.replace(/\s+/g, ' ').trim();
    if (line === '') continue;
    starts.push({ offset, line: index + 1 });
    kept.push(line);
    offset += line.length + 1;
  }
  return { text: kept.join(' '), starts };
}

/** The longest span that one redaction marker can stand for: a private key. */
const longestSecret = 8000;

function placesOf(file: Squeezed, quote: string): Lines[] {
  const pieces = squeeze(quote)
    .text.split(redactionMarker)
    .filter((piece) => piece.trim() !== '');
  const [first, ...rest] = pieces.map((piece) => piece.trim());
  if (first === undefined) return [];
  const places: Lines[] = [];
  for (let start = file.text.indexOf(first); start >= 0; start = file.text.indexOf(first, start + 1)) {
    const end = endOfPieces(file.text, rest, start + first.length);
    if (end === null || splitsWord(file.text, start) || splitsWord(file.text, end)) continue;
    const place = { line_start: lineAt(file, start), line_end: lineAt(file, end - 1) };
    if (places.at(-1)?.line_start !== place.line_start) places.push(place);
  }
  return places;
}

function endOfPieces(text: string, pieces: string[], from: number): number | null {
  let end = from;
  for (const piece of pieces) {
    const gap = text.slice(end, end + longestSecret + piece.length).indexOf(piece);
    if (gap < 0) return null;
    end += gap + piece.length;
  }
  return end;
}

/** `limit = 1` is not a quote of `limit = 10`. */
function splitsWord(text: string, offset: number): boolean {
  return wordCharacter.test(text.charAt(offset - 1)) && wordCharacter.test(text.charAt(offset));
}

function lineAt({ starts }: Squeezed, offset: number): number {
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((starts[middle]?.offset ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return starts[low]?.line ?? 1;
}
