import { chown, mkdir, readFile, readlink, rename, rm, rmdir, symlink } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../core/digest';
import { listed } from '../core/wording';
import type { FileState, FileWrite, Writer } from '../engine/ports/workspace';
import { namesIn } from '../system/disk';
import { writeWhole } from '../system/write-whole';
import { ancestorsOf, statOf } from './files';
import { diskPathFault } from './safe-path';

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
      if (!(await holds(root, file.path, file.before))) changed.push(file.path);
    }
    if (changed.length > 0) return changedMeanwhile(changed);

    // Deletions come first: a new file may take a deleted one's name in another case, or as its folder.
    const ordered = files.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null));
    const done: FileWrite[] = [];
    try {
      for (const file of ordered) {
        // Syncing many files takes long enough for someone to save one, and an earlier one may be a link.
        if ((await diskPathFault(root, file.path)) !== null || !(await holds(root, file.path, file.before))) {
          await rollBack(root, done);
          return changedMeanwhile([file.path]);
        }
        await put(root, file.path, file.after);
        done.push(file);
      }
    } catch (error) {
      await rollBack(root, done);
      throw error;
    }
    return null;
  },
};

function changedMeanwhile(files: string[]): { refused: string } {
  return { refused: `${listed(files)} changed in the meantime.` };
}

async function holds(root: string, file: string, expected: FileState | null): Promise<boolean> {
  const found = await readDiskFile(root, file);
  if (!found || !expected) return found === expected;
  return found.symlink === expected.symlink && Buffer.compare(found.bytes, expected.bytes) === 0;
}

async function rollBack(root: string, done: FileWrite[]): Promise<void> {
  for (const file of done.toReversed()) {
    try {
      if (await holds(root, file.path, file.after)) await put(root, file.path, file.before);
    } catch {
      // The caller reads the files again, and reports those that could not be put back.
    }
  }
}

async function put(root: string, file: string, state: FileState | null): Promise<void> {
  const target = path.join(root, file);
  if (!state) {
    await rm(target, { force: true });
    return removeEmptyFolders(root, file);
  }
  const folder = path.dirname(target);
  await mkdir(folder, { recursive: true });
  await removeStrays(root, file);
  // Written in place, the file would follow a link instead of replacing it.
  const temporary = path.join(folder, temporaryName(file));
  const bytes = Buffer.from(state.bytes);
  const old = await statOf(target);
  try {
    if (state.symlink) {
      await symlink(bytes, temporary);
    } else {
      await writeWhole(temporary, bytes, { mode: state.mode });
      // Only some users may give a file away, and the content matters more.
      if (old) await chown(temporary, old.uid, old.gid).catch(() => undefined);
    }
    await rename(temporary, target);
  } finally {
    await rm(temporary, { force: true });
  }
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
