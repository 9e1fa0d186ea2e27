import { diffArrays } from 'diff';
import { locateQuote, type Lines } from '../core/findings/anchors';
import type { Anchor, Severity } from '../core/findings/finding';
import { gapsOf, type Untested } from './line-text';
import type { ListedFinding } from './listed-findings';
import type { RunView } from './run-view';

export type MarkKind = Severity | 'anchor' | 'hint' | Untested['kind'];

/** Something that a run says about some lines. */
export interface Mark extends Pick<Anchor, 'path' | 'side' | 'line_start' | 'line_end' | 'quote'> {
  key: string;
  kind: MarkKind;
  title: string;
  /** The snapshot whose lines these are. */
  tree: string;
  listed: ListedFinding | null;
}

/** Null for one that has no place, or no longer stands. A dismissed one keeps its thread. */
export function markOfFinding(listed: ListedFinding): Mark | null {
  const { anchor, id, severity, title, state } = listed.finding;
  if (!anchor.verified || !(listed.open || state === 'dismissed')) return null;
  return { ...anchor, key: `finding:${id}`, kind: severity, title, tree: listed.tree, listed };
}

/** All but its findings. */
export function marksOf(view: RunView): Mark[] {
  const anchors = view.anchors.map((anchor, index): Mark => {
    const tree = view.approval.snapshot;
    return { ...anchor, key: `anchor:${index}`, kind: 'anchor', title: anchor.why, tree, listed: null };
  });
  const measured = { side: 'new', quote: '', tree: view.snapshot, listed: null } as const;
  const hints = view.hints.map(({ path, line, message }, index): Mark => {
    const lines = { line_start: line, line_end: line };
    return { ...measured, ...lines, path, key: `hint:${index}`, kind: 'hint', title: message };
  });
  const gaps = gapsOf(view).map(({ text, ...gap }): Mark => ({ ...measured, ...gap, title: text }));
  return [...anchors, ...hints, ...gaps];
}

/** Says where a mark on the old text is in the new one, or null once its code has gone. */
export function markFollower(
  before: string,
  after: string,
): (mark: Lines & { quote: string }) => Lines | null {
  if (before === after) return ({ line_start, line_end }) => ({ line_start, line_end });
  const moved = movedLines(before, after);
  return (mark) => {
    const span = moved.slice(mark.line_start, mark.line_end + 1);
    const [first, last] = [span[0], span.at(-1)];
    if (first && last && !span.includes(null)) return { line_start: first, line_end: last };
    const location = locateQuote(after, mark.quote, mark);
    if (!location.found) return null;
    // The same words on a line that was always somewhere else are a twin, and not the marked code.
    const isTwin = moved.includes(location.line_start) && !span.includes(location.line_start);
    return isTwin ? null : { line_start: location.line_start, line_end: location.line_end };
  };
}

/** Each old line's new number, or null where it was rewritten. */
function movedLines(before: string, after: string): (number | null)[] {
  const split = (text: string): string[] => text.split(/\r?\n/).map((line) => line.trim());
  // This runs as the user types, so a hopeless comparison gives up and leaves the search to the quote.
  const parts = diffArrays(split(before), split(after), { maxEditLength: 500 }) ?? [];
  const moved: (number | null)[] = [null];
  let line = 1;
  for (const { added, removed, count } of parts) {
    if (added) line += count;
    else for (let index = 0; index < count; index++) moved.push(removed ? null : line++);
  }
  return moved;
}
