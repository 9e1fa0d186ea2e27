import { stemmer } from 'stemmer';
import type { Claim } from './finding';

type Described = Pick<Claim, 'title' | 'detail' | 'anchor'>;

const filler = new Set(
  (
    'a an and any are as at be because been but by can could do does for from has have here if in into is it its ' +
    'may might no not of on or should so than that the then there this to was when which while will with without would ' +
    'bug code function issue line problem value'
  ).split(' '),
);

/** The same fault, perhaps in other words or on other lines. Another fault on the same line is not. */
export function isSameFault(one: Described, other: Described): boolean {
  if (one.anchor.path !== other.anchor.path) return false;
  const [a, b] = [outlineOf(one), outlineOf(other)];
  const sameTitle = a.title === b.title;
  if (!one.anchor.verified || !other.anchor.verified) return sameTitle;
  if (!sharesCode(a, b)) return false;
  // Any two findings on a line use its identifiers, so those say nothing about being the same.
  const code = words(`${one.anchor.quote} ${other.anchor.quote}`);
  const likeness = (text: (claim: Described) => string): number =>
    overlap(words(text(one), code), words(text(other), code));
  return (
    sameTitle ||
    likeness(({ title }) => title) >= 0.6 ||
    likeness(({ title, detail }) => `${title} ${detail}`) >= 0.5
  );
}

export function squeezed(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

interface Outline {
  title: string;
  code: string;
  lines: string[];
}

/** Each finding is compared with every other in its file. */
const outlines = new WeakMap<Described['anchor'], Outline & { given: string }>();

function outlineOf({ title, anchor }: Described): Outline {
  const known = outlines.get(anchor);
  if (known?.given === title) return known;
  const lines = anchor.quote
    .split('\n')
    .map(squeezed)
    .filter((line) => line.length >= 12);
  const outline = { given: title, title: squeezed(title).toLowerCase(), code: squeezed(anchor.quote), lines };
  outlines.set(anchor, outline);
  return outline;
}

function sharesCode({ code: a, lines }: Outline, { code: b }: Outline): boolean {
  return a.includes(b) || b.includes(a) || lines.some((line) => b.includes(line));
}

function words(text: string, except = new Set<string>()): Set<string> {
  const all =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(
    all
      .filter((word) => !filler.has(word))
      .map((word) => stemmer(word))
      .filter((word) => !except.has(word)),
  );
}

/** The share of the shorter text's words that the other has too. One word in common is chance. */
function overlap(one: Set<string>, other: Set<string>): number {
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared < 2 ? 0 : shared / Math.min(one.size, other.size);
}
