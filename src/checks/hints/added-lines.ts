import { posix } from 'node:path';
import { parsePatch } from 'diff';
import type { TreeId } from '../../core/snapshot';
import type { ChangeRequest } from '../../ports/checks';
import type { Trees } from '../../ports/workspace';

const mostDeleted = 100;

export interface FileEdit {
  path: string;
  /** Texts are trimmed. */
  added: { line: number; text: string }[];
  removed: string[];
  hunks: Hunk[];
}

/** Lines that took the place of others, trimmed. `line` is the first of the new ones. */
export interface Hunk {
  line: number;
  added: string[];
  removed: string[];
}

async function readEdits(trees: Trees, from: TreeId, to: TreeId, paths: string[]): Promise<FileEdit[]> {
  const diffs = paths.length === 0 ? [] : await trees.diff(from, to, { paths, context: 0 });
  return diffs.map(({ path, patch }) => {
    const marked = (lines: string[], mark: string): string[] =>
      lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1).trim());
    const hunks = parsePatch(patch ?? '')
      .flatMap((file) => file.hunks)
      .map(({ lines, newStart }) => ({
        line: newStart,
        added: marked(lines, '+'),
        removed: marked(lines, '-'),
      }));
    return {
      path,
      added: hunks.flatMap(({ line, added }) => added.map((text, index) => ({ line: line + index, text }))),
      removed: hunks.flatMap(({ removed }) => removed),
      hunks,
    };
  });
}

/** Leaves out the added lines that were only moved or indented. Each removed line accounts for one. */
export function withoutMoves(edits: FileEdit[]): FileEdit[] {
  const spare = new Map<string, number>();
  for (const text of edits.flatMap(({ removed }) => removed)) spare.set(text, (spare.get(text) ?? 0) + 1);
  const isMoved = ({ text }: { text: string }): boolean => {
    const left = spare.get(text) ?? 0;
    spare.set(text, left - 1);
    return left > 0;
  };
  return edits.map((edit) => ({ ...edit, added: edit.added.filter((line) => !isMoved(line)) }));
}

/** The edits of these files, in which one that took the place of a deleted file adds only what that lacked. */
export async function readEditsAcrossMoves(
  { trees, snapshot, changes }: ChangeRequest,
  from: TreeId,
  paths: string[],
): Promise<FileEdit[]> {
  const isNew = new Set(changes.flatMap(({ path, status }) => (status === 'added' ? path : [])));
  const endings = new Set(paths.filter((path) => isNew.has(path)).map((path) => posix.extname(path)));
  const deleted = changes
    .flatMap(({ path, status }) => (status === 'deleted' && endings.has(posix.extname(path)) ? path : []))
    .slice(0, mostDeleted);
  const edits = await readEdits(trees, from, snapshot, [...paths, ...deleted]);
  const gone = edits.filter(({ path }) => deleted.includes(path));
  return edits
    .filter((edit) => !gone.includes(edit))
    .map((edit) => {
      if (!isNew.has(edit.path)) return edit;
      const rests = gone.flatMap((old) => withoutMoves([{ ...edit, removed: old.removed }]));
      const [least] = rests.sort((a, b) => a.added.length - b.added.length);
      // As for git, it is a move if half of the file is the same.
      return least && least.added.length * 2 <= edit.added.length ? { ...edit, added: least.added } : edit;
    });
}
