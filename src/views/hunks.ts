import { diffArrays } from 'diff';

/** A run of changed lines. Positions count from 0, and lines keep their line ends. */
export interface Hunk {
  oldStart: number;
  newStart: number;
  removed: string[];
  added: string[];
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function hunksBetween(before: string, after: string): Hunk[] {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(oldLines, newLines, { maxEditLength: 1500 });
  // A rewrite this large is one decision anyway, and comparing it further would freeze the editor.
  if (!parts) return [{ oldStart: 0, newStart: 0, removed: oldLines, added: newLines }];
  const hunks: Hunk[] = [];
  let [oldStart, newStart] = [0, 0];
  let open: Hunk | null = null;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (!open) hunks.push((open = { oldStart, newStart, removed: [], added: [] }));
      open[added ? 'added' : 'removed'] = value;
    } else {
      open = null;
    }
    if (!added) oldStart += value.length;
    if (!removed) newStart += value.length;
  }
  return hunks;
}

/** The hunks must be of this text, in order. */
export function withHunks(before: string, hunks: Hunk[]): string {
  const lines = linesOf(before);
  let result = '';
  let next = 0;
  for (const { oldStart, removed, added } of hunks) {
    result += lines.slice(next, oldStart).join('') + added.join('');
    next = oldStart + removed.length;
  }
  return result + lines.slice(next).join('');
}

/** Both edits of the base, or null when they touch the same lines. */
export function merged(base: string, ours: string, theirs: string): string | null {
  const hunks = [...hunksBetween(base, ours), ...hunksBetween(base, theirs)].sort(
    (a, b) => a.oldStart - b.oldStart,
  );
  const collide = hunks.some((hunk, index) => {
    const next = hunks[index + 1];
    return next && (next.oldStart === hunk.oldStart || next.oldStart < hunk.oldStart + hunk.removed.length);
  });
  return collide ? null : withHunks(base, hunks);
}
