import { chmod, lstat, mkdir, readFile, readlink, rm, symlink } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { listed } from '../../core/wording';
import type { FileState, FileWrite, Writer } from '../../ports/workspace';
import { decodeText } from '../../system/text';
import { encodingOf } from '../../system/text-encoding';
import { hunksBetween, merged } from '../../views/hunks';
import { bytesAsSaved } from '../newer-api';
import { choose } from '../notices';
import { openDocumentAt } from '../runs/documents';
import { saveDocument, savesByItself } from './saving';

const mostEdits = 5;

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

      const { typing, clashing } = typingIn(targets);
      if (clashing.length > 0) return { refused: clashMessage(clashing) };
      // From here it throws, so that the engine looks and puts back what it finds. That is sure to work only for
      // files that nobody is typing in, so those come first. Of them, a new folder may take a deleted file's name.
      const rest = targets.filter((target) => !documents.has(target));
      for (const target of rest.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null))) {
        const kept = typing.find((each) => each.target === target);
        await writeBytes(target, kept?.typed);
        if (kept) await restoreTyping(kept);
        await setMode(target);
      }
      await writeTexts(documents, onFormatted);
      return null;
    },
  };
}

/** One edit changes every buffer or none. A buffer that is then not saved gives the change back. */
async function writeTexts(
  documents: Map<Target, vscode.TextDocument>,
  onFormatted: Parameters<Writer['write']>[2],
): Promise<void> {
  const typing = await editTexts(documents);
  const unsaved = new Map(documents);
  try {
    for (const [target, document] of documents) {
      const text = withLineEnds(unicodeText(target.after) ?? '', document);
      const formatted = await saveDocument(document, text, target.after?.bytes ?? Buffer.alloc(0));
      unsaved.delete(target);
      if (formatted) onFormatted?.(target.path, formatted);
      await setMode(target);
    }
  } finally {
    for (const kept of typing) await restoreTyping(kept);
    const edit = new vscode.WorkspaceEdit();
    for (const [{ before, after }, document] of unsaved)
      replaceText(
        edit,
        document,
        rebasedTyping(document, unicodeText(after), unicodeText(before)) ?? document.getText(),
      );
    if (unsaved.size > 0) await vscode.workspace.applyEdit(edit);
  }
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
  if (typing.every(({ document }) => savesByItself(document))) return null;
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
  if (oldText === null || newText === null || !before || !after) return null;
  const document = await Promise.resolve(vscode.workspace.openTextDocument(uri)).catch(() => null);
  if (!document || (!document.isDirty && document.getText() !== oldText)) return null;
  const saved = await bytesAsSaved(withLineEnds(newText, document), document, before.bytes);
  return saved && Buffer.compare(saved, after.bytes) === 0 ? document : null;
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

/** Returns the typing that it has taken out, so that it is not saved. With auto save, typing stays where it is. */
async function editTexts(documents: Map<Target, vscode.TextDocument>): Promise<Typing[]> {
  // The editor refuses an edit that a keystroke has overtaken.
  for (let tries = 1; documents.size > 0; tries++) {
    // Nothing is awaited between reading the buffers and editing them.
    const edit = new vscode.WorkspaceEdit();
    const { typing } = typingIn([...documents.keys()]);
    for (const [{ path: file, before, after }, document] of documents) {
      const rebased = rebasedTyping(document, unicodeText(before), unicodeText(after));
      if (rebased === null) throw new Error(`your typing in ${file} collides with it`);
      replaceText(
        edit,
        document,
        savesByItself(document) || !document.isDirty ? rebased : (unicodeText(after) ?? ''),
      );
    }
    if (await vscode.workspace.applyEdit(edit))
      return typing.filter(({ document }) => !savesByItself(document));
    if (tries === mostEdits) throw new Error('the editor refused the edit');
  }
  return [];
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
