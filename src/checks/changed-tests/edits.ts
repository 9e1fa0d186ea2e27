import { diffArrays } from 'diff';
import type { Token } from '../../toolchains/tokens';

/** One place where two lists of tokens differ. `at` is its index in each. */
export interface Edit {
  removed: Token[];
  added: Token[];
  at: [before: number, after: number];
}

/** Beyond this many edits the lists count as wholly different, since the search grows with its square. */
const mostEdits = 2000;

export function editsBetween(before: Token[], after: Token[]): Edit[] {
  const texts = (tokens: Token[]): string[] => tokens.map(({ text }) => text);
  const parts = diffArrays(texts(before), texts(after), { maxEditLength: mostEdits });
  if (!parts) return [{ removed: before, added: after, at: [0, 0] }];
  const edits: Edit[] = [];
  let [left, right, open] = [0, 0, false];
  for (const { added, removed, count } of parts) {
    if ((added || removed) && !open) edits.push({ removed: [], added: [], at: [left, right] });
    open = added || removed;
    if (removed) edits.at(-1)?.removed.push(...before.slice(left, left + count));
    if (added) edits.at(-1)?.added.push(...after.slice(right, right + count));
    if (!added) left += count;
    if (!removed) right += count;
  }
  return edits;
}

/** The tokens that took each other's place, one for one. */
export function replacementsIn(edits: Edit[]): [Token, Token][] {
  return edits.flatMap(({ removed, added }) =>
    removed.flatMap((token, index): [Token, Token][] => {
      const other = added[index];
      return other?.role === token.role && (index === 0 || removed.length === added.length)
        ? [[token, other]]
        : [];
    }),
  );
}

/** From 0 to 1: how much of their names and values two lists share. */
export function likeness(one: Token[], other: Token[]): number {
  const substance = (tokens: Token[]): string[] =>
    tokens.flatMap(({ role, text }) => (role === 'mark' ? [] : [text]));
  const [left, right] = [substance(one), substance(other)];
  const unmatched = new Map<string, number>();
  for (const text of left) unmatched.set(text, (unmatched.get(text) ?? 0) + 1);
  const shared = right.filter((text) => {
    const remaining = unmatched.get(text) ?? 0;
    unmatched.set(text, remaining - 1);
    return remaining > 0;
  });
  return (2 * shared.length) / Math.max(1, left.length + right.length);
}

/** Pairs each item with its likeliest partner, the surest pairs first. A score of 0 pairs nothing. */
export function bestPairs<Item>(
  items: Item[],
  others: Item[],
  score: (item: Item, other: Item) => number,
): Map<Item, Item> {
  const scored = items.flatMap((item) => others.map((other) => ({ item, other, score: score(item, other) })));
  const [pairs, taken] = [new Map<Item, Item>(), new Set<Item>()];
  for (const { item, other } of scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)) {
    if (pairs.has(item) || taken.has(other)) continue;
    pairs.set(item, other);
    taken.add(other);
  }
  return pairs;
}
