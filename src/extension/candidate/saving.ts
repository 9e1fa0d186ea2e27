import * as vscode from 'vscode';
import { bytesAsSaved } from '../newer-api';

const mostTries = 3;

export function savesByItself(document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration('files', document).get<string>('autoSave', 'off') !== 'off';
}

/**
 * Saves a document in which Panda has put `text`. Returns the saved bytes if a formatter changed them and nobody
 * typed. Otherwise the file counts as Panda's only while it holds `text`, and Undo leaves it alone.
 */
export async function saveDocument(
  document: vscode.TextDocument,
  text: string,
  planned: Uint8Array,
): Promise<Uint8Array | null> {
  if (!document.isDirty) return null;
  const seen = { typed: document.getText() !== text, saved: null as string | null };
  const listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document === document && seen.saved === null) seen.typed ||= mayBeTyping(event);
    }),
    vscode.workspace.onDidSaveTextDocument((saved) => {
      if (saved === document) seen.saved ??= saved.getText();
    }),
  );
  try {
    // The editor reports a failure when typing has made the document dirty again, although it has been saved.
    for (let tries = 1; !(await document.save()) && seen.saved === null; tries++) {
      if (tries === mostTries)
        throw new Error(`the editor could not save ${vscode.workspace.asRelativePath(document.uri)}`);
    }
  } finally {
    listeners.dispose();
  }
  if (seen.typed || seen.saved === null || seen.saved === text) return null;
  return bytesAsSaved(seen.saved, document, planned);
}

/** The editor does not say who made an edit. Keys reach only the active editor, and act on the line of a cursor. */
function mayBeTyping({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): boolean {
  const editor = vscode.window.activeTextEditor;
  const cursors = editor?.document === document ? editor.selections : [];
  return (
    reason !== undefined ||
    contentChanges.some(({ range }) =>
      cursors.some(({ start, end }) => range.start.line <= end.line && range.end.line >= start.line),
    )
  );
}
