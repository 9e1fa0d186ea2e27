import { chmod, lstat, mkdir, readFile, readlink, rm, symlink } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { listed } from '../../core/wording';
import type { FileState, FileWrite, Writer } from '../../ports/workspace';
import { decodeText } from '../../system/text';
import { encodingOf } from '../../system/text-encoding';
import { hunksBetween, merged } from '../../views/hunks';
import { choose } from '../notices';
import { openDocumentAt } from '../runs/documents';
import { saveDocument } from './saving';

type Target = FileWrite & { uri: vscode.Uri };

/** Unsaved typing, as it will stand on top of the new content. */
interface Typing {
  target: Target;
  document: vscode.TextDocument;
  typed: string;
  proposed: string;
  rebased: string;
}

/**
 * Writes through WorkspaceEdit. A text edit gives the editor's own undo, but it re-encodes the file and evens
 * out its line ends, so it is used only where that changes nothing. All other files get exact bytes, as do all
 * files of an undo or a roll-back, which must not pass through a formatter.
 */
export function editorWriter(uriOf: (file: string) => vscode.Uri): Writer {
  return {
    async write(_root, files, onFormatted) {
      const targets = files.map((file) => ({ ...file, uri: uriOf(file.path) }));
      const refused = await askAboutTyping(targets);
      if (refused) return { refused };

      const documents = new Map<Target, vscode.TextDocument>();
      for (const target of onFormatted ? targets : []) {
        const document = await roundTripping(target);
        if (document) documents.set(target, document);
      }
      const moved = await changedOnDisk(targets);
      if (moved.length > 0) return { refused: `${listed(moved)} changed on disk.` };

      // Nothing is awaited between reading the buffers and editing them, so no keystroke can fall between.
      const { typing, clashing } = typingIn(targets);
      if (clashing.length > 0) return { refused: clashMessage(clashing) };
      const written = new Set<Target>();
      // From here it throws, so that the engine looks and puts back what it finds.
      try {
        await editTexts(documents);
        for (const target of documents.keys()) written.add(target);
        for (const [target, document] of documents) {
          const text = withLineEnds(unicodeText(target.after) ?? '', document);
          const formatted = await saveDocument(document, text);
          if (formatted) onFormatted?.(target.path, formatted);
          await setMode(target);
        }
        // Deletions come first, since a new folder may take a deleted file's name.
        const rest = targets.filter((target) => !documents.has(target));
        for (const target of rest.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null))) {
          await writeBytes(target, typing.find((kept) => kept.target === target)?.typed);
          written.add(target);
          await setMode(target);
        }
        return null;
      } finally {
        for (const kept of typing) if (written.has(kept.target)) await restoreTyping(kept);
      }
    },
  };
}

/** What the buffer would hold with both the typing and the change. Null where they collide. */
export function rebasedTyping(
  document: vscode.TextDocument,
  before: string | null,
  after: string | null,
): string | null {
  if (before === null || after === null) return null;
  return merged(withLineEnds(before, document), document.getText(), withLineEnds(after, document));
}

function withLineEnds(text: string, { eol }: vscode.TextDocument): string {
  return text.replace(/\r?\n/g, eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n');
}

/** The editor and Panda read a legacy encoding differently, so its text cannot be merged or edited. */
function unicodeText(state: FileState | null): string | null {
  const decoded = state && !state.symlink ? decodeText(state.bytes) : null;
  return decoded && encodingOf(decoded)?.startsWith('utf') ? decoded.text : null;
}

function typingIn(targets: Target[]): { typing: Typing[]; clashing: string[] } {
  const typing: Typing[] = [];
  const clashing: string[] = [];
  for (const target of targets) {
    const document = openDocumentAt(target.uri);
    if (!document?.isDirty) continue;
    const proposed = unicodeText(target.after);
    const rebased = rebasedTyping(document, unicodeText(target.before), proposed);
    if (rebased === null || proposed === null) clashing.push(target.path);
    else typing.push({ target, document, typed: document.getText(), proposed, rebased });
  }
  return { typing, clashing };
}

function clashMessage(files: string[]): string {
  return `unsaved typing in ${listed(files)} collides with the change. Undo that typing and try again.`;
}

async function askAboutTyping(targets: Target[]): Promise<string | null> {
  const { typing, clashing } = typingIn(targets);
  if (clashing.length > 0) return clashMessage(clashing);
  if (typing.length === 0) return null;
  const names = listed(typing.map(({ document }) => vscode.workspace.asRelativePath(document.uri)));
  const agreed = await choose(
    `You have unsaved typing in ${names}.`,
    'Panda can save its change to other lines and leave your typing on top of it, still unsaved.',
    'Write and Keep My Typing',
  );
  return agreed ? null : `${names} has unsaved typing.`;
}

async function roundTripping({ uri, before, after }: Target): Promise<vscode.TextDocument | null> {
  const [oldText, newText] = [unicodeText(before), unicodeText(after)];
  if (oldText === null || newText === null || !after) return null;
  const document = await Promise.resolve(vscode.workspace.openTextDocument(uri)).catch(() => null);
  if (!document || (!document.isDirty && document.getText() !== oldText)) return null;
  const saved = await vscode.workspace.encode(withLineEnds(newText, document), {
    encoding: document.encoding,
  });
  return Buffer.compare(saved, after.bytes) === 0 ? document : null;
}

async function changedOnDisk(targets: Target[]): Promise<string[]> {
  const changed: string[] = [];
  for (const { uri, before, path: file } of targets) {
    const stats = await lstat(uri.fsPath).catch(() => null);
    const read = stats?.isSymbolicLink()
      ? readlink(uri.fsPath, 'buffer')
      : stats?.isFile() && readFile(uri.fsPath);
    const bytes = await read;
    if (before ? !bytes || !bytes.equals(before.bytes) : bytes) changed.push(file);
  }
  return changed;
}

async function applyEdit(edit: vscode.WorkspaceEdit): Promise<void> {
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error('the editor refused the edit');
}

async function editTexts(documents: Map<Target, vscode.TextDocument>): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  for (const [{ after }, document] of documents) replaceText(edit, document, unicodeText(after) ?? '');
  if (documents.size > 0) await applyEdit(edit);
}

/** The editor overwrites a newer save and drops typing without a word, so each file gets a last look of its own. */
async function writeBytes(target: Target, knownTyping: string | undefined): Promise<void> {
  const { uri, before, after } = target;
  const saved = (await changedOnDisk([target])).length > 0;
  const document = openDocumentAt(uri);
  if (saved || (document?.isDirty && document.getText() !== knownTyping))
    throw new Error(`${target.path} changed in the meantime`);
  // WorkspaceEdit knows neither links nor modes.
  if (before?.symlink || after?.symlink) return writeLink(target);
  const edit = new vscode.WorkspaceEdit();
  if (after) edit.createFile(uri, { overwrite: true, contents: after.bytes });
  else edit.deleteFile(uri);
  await applyEdit(edit);
}

async function setMode({ uri, before, after }: Target): Promise<void> {
  if (after && !after.symlink && after.mode !== before?.mode) await chmod(uri.fsPath, after.mode & 0o777);
}

async function writeLink({ uri, after }: Target): Promise<void> {
  await rm(uri.fsPath, { force: true });
  if (!after) return;
  await mkdir(path.dirname(uri.fsPath), { recursive: true });
  if (after.symlink) await symlink(Buffer.from(after.bytes), uri.fsPath);
  else await vscode.workspace.fs.writeFile(uri, after.bytes);
}

/** Touches only the lines that differ, so that cursors and folds elsewhere stay put. */
function replaceText(edit: vscode.WorkspaceEdit, document: vscode.TextDocument, text: string): void {
  for (const { oldStart, removed, added } of hunksBetween(document.getText(), withLineEnds(text, document))) {
    const lines = document.validateRange(new vscode.Range(oldStart, 0, oldStart + removed.length, 0));
    edit.replace(document.uri, lines, added.join(''));
  }
}

async function restoreTyping({ document, typed, proposed, rebased }: Typing): Promise<void> {
  const open = await vscode.workspace.openTextDocument(document.uri);
  if (open.getText() === typed) return;
  // A formatter may have changed the saved text. Its changes stay unless they meet the typing.
  const text = merged(withLineEnds(proposed, open), open.getText(), rebased) ?? rebased;
  const edit = new vscode.WorkspaceEdit();
  replaceText(edit, open, text);
  if (!(await vscode.workspace.applyEdit(edit))) {
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: typed }));
  }
}
