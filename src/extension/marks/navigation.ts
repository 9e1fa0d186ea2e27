import * as vscode from 'vscode';
import { notify } from '../notices';
import { showDocument } from '../runs/documents';
import { isLive, type PlacedMark, type Placement } from './placement';
import type { Threads } from './threads';

export interface Navigation {
  /** False when the mark has no place in a file. */
  open: (key: string) => Promise<boolean>;
  /** From the cursor, across files, and round again. */
  step: (direction: 1 | -1) => Promise<void>;
}

export function navigation(placement: Placement, threads: Threads): Navigation {
  let visited: string | undefined;
  const visit = async (mark: PlacedMark): Promise<void> => {
    visited = mark.key;
    await showDocument(mark.uri, mark.range);
    threads.reveal(mark);
    if (!mark.listed) await vscode.commands.executeCommand('editor.action.showHover');
  };

  const indexAfter = (marks: PlacedMark[], direction: 1 | -1): number => {
    const editor = vscode.window.activeTextEditor;
    const cursor = editor?.selection.active.line ?? 0;
    const here = marks.flatMap(({ uri, range, key }, index) =>
      uri.toString() === editor?.document.uri.toString() ? [{ index, key, line: range.start.line }] : [],
    );
    // Several marks may share a line, and the cursor alone cannot tell them apart.
    const standing = here.find(({ key, line }) => key === visited && line === cursor);
    if (standing) return standing.index + direction;
    const [first, last] = [here[0], here.at(-1)];
    if (!first || !last) return direction === 1 ? 0 : -1;
    return direction === 1
      ? (here.find(({ line }) => line >= cursor)?.index ?? last.index + 1)
      : (here.findLast(({ line }) => line <= cursor)?.index ?? first.index - 1);
  };

  return {
    async open(key) {
      const mark = placement.find(key);
      const exists = mark && (await Promise.resolve(vscode.workspace.fs.stat(mark.uri)).catch(() => null));
      if (mark && exists) await visit(mark);
      return Boolean(exists);
    },
    async step(direction) {
      const marks = placement.all.filter(isLive);
      const mark = marks.at(indexAfter(marks, direction) % marks.length);
      if (mark) await visit(mark);
      else notify('info', 'There are no findings or marks to step through.');
    },
  };
}
