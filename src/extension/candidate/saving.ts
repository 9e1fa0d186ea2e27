import * as vscode from 'vscode';

/**
 * Saves a document in which Panda has put `text`. Returns the saved bytes if a formatter changed them and nobody
 * typed. Otherwise the file counts as Panda's only while it holds `text`, and Undo leaves it alone.
 */
export async function saveDocument(document: vscode.TextDocument, text: string): Promise<Uint8Array | null> {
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
    if (!(await document.save())) {
      const name = vscode.workspace.asRelativePath(document.uri);
      throw new Error(`the editor could not save ${name}, whose tab now holds the change`);
    }
  } finally {
    listeners.dispose();
  }
  if (seen.typed || seen.saved === null || seen.saved === text) return null;
  return vscode.workspace.encode(seen.saved, { encoding: document.encoding });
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
