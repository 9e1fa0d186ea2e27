import { parsePatch } from 'diff';
import type { ChangeRequest } from '../../ports/checks';

export interface AddedLine {
  line: number;
  text: string;
  /** The line before it, added or not. */
  previous: string;
  /** This line and the next few, as they are after the change. */
  onwards: string[];
}

export interface FileEdit {
  path: string;
  added: AddedLine[];
  removed: string[];
}

const lookAhead = 3;

export async function readEdits(
  { trees, base, snapshot }: ChangeRequest,
  paths: string[],
): Promise<FileEdit[]> {
  const diffs = paths.length === 0 ? [] : await trees.diff(base, snapshot, { paths, context: lookAhead });
  return diffs.map(({ path, patch }) => {
    const edit: FileEdit = { path, added: [], removed: [] };
    for (const hunk of parsePatch(patch ?? '').flatMap(({ hunks }) => hunks)) {
      edit.removed.push(
        ...hunk.lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1).trim()),
      );
      const kept = hunk.lines.filter((line) => /^[+ ]/.test(line));
      const texts = kept.map((line) => line.slice(1).trim());
      for (const [index, text] of texts.entries()) {
        if (!kept[index]?.startsWith('+')) continue;
        edit.added.push({
          line: hunk.newStart + index,
          text,
          previous: texts[index - 1] ?? '',
          onwards: texts.slice(index, index + 1 + lookAhead),
        });
      }
    }
    return edit;
  });
}
