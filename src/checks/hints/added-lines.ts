import { parsePatch } from 'diff';
import type { TreeId } from '../../core/snapshot';
import type { Trees } from '../../ports/workspace';

export interface FileEdit {
  path: string;
  /** Texts are trimmed. */
  added: { line: number; text: string }[];
  removed: string[];
}

export async function readEdits(
  trees: Trees,
  from: TreeId,
  to: TreeId,
  paths: string[],
): Promise<FileEdit[]> {
  const diffs = paths.length === 0 ? [] : await trees.diff(from, to, { paths, context: 0 });
  return diffs.map(({ path, patch }) => {
    const hunks = parsePatch(patch ?? '').flatMap((file) => file.hunks);
    const marked = (lines: string[], mark: string): string[] =>
      lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1).trim());
    return {
      path,
      added: hunks.flatMap(({ lines, newStart }) =>
        marked(lines, '+').map((text, index) => ({ line: newStart + index, text })),
      ),
      removed: hunks.flatMap(({ lines }) => marked(lines, '-')),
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
