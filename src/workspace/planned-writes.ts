import path from 'node:path';
import type { TreeId } from '../core/snapshot';
import type { FileState, FileWrite, Workspace } from '../ports/workspace';
import { ancestorsOf, mapInBatches, statOf } from '../system/files';
import { readDiskFile } from './disk-writer';
import type { Store } from './git/store';
import { diskPathFault } from './safe-path';
import { changedEntries, EXECUTABLE, LINK, OPAQUE, type Entry, type EntryChange } from './trees/entries';
import { restoreLineEnds } from './trees/text-edit';
import { isWindows } from '../system/platform';

export async function planWrites(
  store: Store,
  from: TreeId,
  to: TreeId,
): ReturnType<Workspace['planWrites']> {
  const changes = await changedEntries(store, from, to);
  const deleted = new Set(changes.filter((change) => !change.after).map((change) => change.path));
  const files = await mapInBatches(changes, (change) => planWrite(store, change, deleted), 8);
  const conflicts = changes.filter((_, index) => !files[index]).map((change) => change.path);
  return conflicts.length > 0 ? { conflicts } : { files: files.filter((file) => file !== null) };
}

/** Whether the file is what the entry would be on disk, with git's line-end conversion and filters. */
export async function matchesEntry(
  store: Store,
  file: string,
  found: FileState | null,
  entry: Entry | null,
): Promise<boolean> {
  if (!found || !entry) return !found && !entry;
  // Without the right to make links, git on Windows writes each as a file that holds its target.
  if (found.symlink !== (entry.mode === LINK) && !isWindows()) return false;
  if (store.idOf('blob', found.bytes) === entry.id) return true;
  if (found.symlink) return false;
  return (
    (await store.git.text(['hash-object', '--stdin', `--path=${file}`], { input: found.bytes })) === entry.id
  );
}

async function planWrite(store: Store, change: EntryChange, deleted: Set<string>): Promise<FileWrite | null> {
  const { path: file, before, after } = change;
  if (before?.mode === OPAQUE || after?.mode === OPAQUE) return null;
  if ((await diskPathFault(store.root, file)) !== null) return null;
  const found = await readDiskFile(store.root, file);
  if (!(await matchesEntry(store, file, found, before))) return null;
  if (!after) return { path: file, before: found, after: null };
  if (!found && (await isInTheWay(store.root, file, deleted))) return null;
  const symlink = after.mode === LINK;
  const bytes = symlink ? await store.body(after.id) : await bytesOnDisk(store, change, after, found);
  return { path: file, before: found, after: { bytes, mode: modeOnDisk(before, after, found), symlink } };
}

/** A folder where the new file should be, or a file where one of its folders should be. */
async function isInTheWay(root: string, file: string, deleted: Set<string>): Promise<boolean> {
  for (const folder of ancestorsOf(file)) {
    if (!deleted.has(folder) && (await statOf(path.join(root, folder)))?.isDirectory() === false) return true;
  }
  const emptied = [...deleted].some((each) => each.startsWith(`${file}/`));
  return !emptied && (await statOf(path.join(root, file))) !== null;
}

/** A file keeps the form that it has on disk, even where a fresh checkout would give it another. */
async function bytesOnDisk(
  store: Store,
  { path: file, before }: EntryChange,
  after: Entry,
  found: FileState | null,
): Promise<Uint8Array> {
  if (found && before) {
    if (store.idOf('blob', found.bytes) === before.id) return store.body(after.id);
    const text = Buffer.from(found.bytes).toString('latin1');
    if (store.idOf('blob', Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1')) === before.id) {
      return Buffer.from(restoreLineEnds((await store.body(after.id)).toString('latin1'), text), 'latin1');
    }
  }
  return store.git.bytes(['cat-file', '--filters', `--path=${file}`, after.id]);
}

function modeOnDisk(before: Entry | null, after: Entry, found: FileState | null): number {
  if (after.mode === LINK) return 0o777;
  if (!found || found.symlink) return after.mode === EXECUTABLE ? 0o755 : 0o644;
  if (before?.mode === after.mode) return found.mode;
  // Whoever may read the file may run it.
  return after.mode === EXECUTABLE ? found.mode | ((found.mode & 0o444) >> 2) : found.mode & ~0o111;
}
