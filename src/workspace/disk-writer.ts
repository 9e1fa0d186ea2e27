import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { chown, mkdir, readFile, readlink, rename, rm, rmdir, symlink } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../core/digest';
import { listed } from '../core/wording';
import type { FileState, FileWrite, Writer } from '../ports/workspace';
import { namesIn } from '../system/disk';
import { ancestorsOf, statOf } from '../system/files';
import { writeWhole } from '../system/write-whole';
import { diskPathFault } from './safe-path';
import { despiteScanners } from '../system/platform';

/** Null where there is no file or link, or where the path leads out of the root. */
export async function readDiskFile(root: string, file: string): Promise<FileState | null> {
  if ((await diskPathFault(root, file)) !== null) return null;
  const target = path.join(root, file);
  const stats = await statOf(target);
  if (stats?.isSymbolicLink()) return { bytes: await readlink(target, 'buffer'), mode: 0o777, symlink: true };
  return stats?.isFile()
    ? { bytes: await readFile(target), mode: stats.mode & 0o7777, symlink: false }
    : null;
}

/** Each file is replaced whole or not at all. If one fails, those before it are put back and the error is thrown. */
export const diskWriter: Writer = {
  async write(root, files) {
    const changed: string[] = [];
    for (const file of files) {
      const fault = await diskPathFault(root, file.path);
      if (fault !== null) return { refused: `${file.path} ${fault}.` };
      if (!isSame(await readDiskFile(root, file.path), file.before)) changed.push(file.path);
    }
    if (changed.length > 0) return changedMeanwhile(changed);

    // Deletions come first: a new file may take a deleted one's name in another case, or as its folder.
    const ordered = files.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null));
    const done: FileWrite[] = [];
    for (const file of ordered) {
      const replaced = await replace(root, file).catch(async (error: unknown) => {
        await rollBack(root, done);
        throw error;
      });
      if (!replaced) {
        if (await rollBack(root, done)) return changedMeanwhile([file.path]);
        throw new Error(`${file.path} changed in the meantime`);
      }
      done.push(file);
    }
    return null;
  },
};

function changedMeanwhile(files: string[]): { refused: string } {
  return { refused: `${listed(files)} changed in the meantime.` };
}

function isSame(found: Omit<FileState, 'mode'> | null, expected: FileState | null): boolean {
  if (!found || !expected) return found === expected;
  return found.symlink === expected.symlink && Buffer.compare(found.bytes, expected.bytes) === 0;
}

/** Says whether every file was put back. One that has been saved since is left as it is. */
async function rollBack(root: string, done: FileWrite[]): Promise<boolean> {
  let whole = true;
  for (const { path: file, before, after } of done.toReversed()) {
    // The caller reads the files again, and reports those that could not be put back.
    if (!(await replace(root, { path: file, before: after, after: before }).catch(() => false)))
      whole = false;
  }
  return whole;
}

/** False, with nothing changed, if the file no longer holds `before`. */
async function replace(root: string, { path: file, before, after }: FileWrite): Promise<boolean> {
  // A file that was written earlier may be a link on the way to this one.
  if ((await diskPathFault(root, file)) !== null) return false;
  const target = path.join(root, file);
  if (!after) {
    const removed = await ifUnchanged(target, before, () => rm(target, { force: true }));
    if (removed) await removeEmptyFolders(root, file);
    return removed;
  }
  const folder = path.dirname(target);
  await mkdir(folder, { recursive: true });
  await removeStrays(root, file);
  // Written in place, the file would follow a link instead of replacing it.
  const temporary = path.join(folder, temporaryName(file));
  const bytes = Buffer.from(after.bytes);
  const old = await statOf(target);
  try {
    if (after.symlink) {
      await symlink(bytes, temporary);
    } else {
      await writeWhole(temporary, bytes, { mode: after.mode });
      // Only some users may give a file away, and the content matters more.
      if (old) await chown(temporary, old.uid, old.gid).catch(() => undefined);
    }
    return await despiteScanners(() => ifUnchanged(target, before, () => rename(temporary, target)));
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Syncing takes long enough for someone to save, so the last look comes after it, right before the change. */
async function ifUnchanged(
  target: string,
  expected: FileState | null,
  change: () => Promise<void>,
): Promise<boolean> {
  const stats = lstatSync(target, { throwIfNoEntry: false });
  const symlink = stats?.isSymbolicLink() ?? false;
  const bytes = symlink ? readlinkSync(target, 'buffer') : stats?.isFile() && readFileSync(target);
  const unchanged = isSame(bytes ? { bytes, symlink } : null, expected);
  if (unchanged) await change();
  return unchanged;
}

/** A name that snapshots leave out. */
function temporaryName(file: string): string {
  return `.panda-write-${sha256(file).slice(0, 12)}`;
}

/** Sweeps up what a kill left behind while this file was being written. */
export async function removeStrays(root: string, file: string): Promise<void> {
  if ((await diskPathFault(root, file)) !== null) return;
  const folder = path.dirname(path.join(root, file));
  for (const name of await namesIn(folder))
    if (name.startsWith(temporaryName(file))) await rm(path.join(folder, name));
}

async function removeEmptyFolders(root: string, file: string): Promise<void> {
  for (const folder of ancestorsOf(file).reverse()) {
    try {
      await rmdir(path.join(root, folder));
    } catch {
      return;
    }
  }
}
