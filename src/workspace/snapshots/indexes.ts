import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, link, mkdir, rm, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { digest } from '../../core/digest';
import { ifPresent, namesIn } from '../../system/disk';
import { renameFile, mapInBatches, readRecord, removeAll, replaceFile, statOf } from '../../system/files';
import { joinRecords, type Git } from '../git/command';
import type { Store } from '../git/store';

const KEPT_BYTES = 64 * 2 ** 20;
const KEPT_FILES = 64;

const submodulesSchema = z.array(z.object({ path: z.string(), id: z.string() }));

/** What one use of a private index knows about the index that it started from. */
interface StartingIndex {
  /** Changes whenever the original does. */
  key: string;
  submodules: z.infer<typeof submodulesSchema>;
}

export function temporaryFolderOf(home: string): string {
  return path.join(home, 'snapshots', 'tmp');
}

export async function withTemporaryFolder<T>(home: string, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = path.join(temporaryFolderOf(home), randomUUID());
  await mkdir(folder, { recursive: true });
  try {
    return await work(folder);
  } finally {
    await removeAll(folder);
  }
}

/** Git distrusts entries that are as young as the index, so a copy must not look newer than its original. */
export async function copyIndex(from: string, to: string): Promise<boolean> {
  const stats = await ifPresent(stat(from));
  if (!stats || (await ifPresent(copyFile(from, to))) === null) return false;
  await utimes(to, stats.atime, Math.floor(stats.mtimeMs) / 1000);
  return true;
}

/** Git replaces an index and never writes into it, so private ones can share their bytes. */
async function shareIndex(from: string, to: string): Promise<boolean> {
  const temporary = `${to}.${randomUUID()}`;
  const shared = await link(from, temporary).then(
    () => true,
    () => copyIndex(from, temporary),
  );
  if (shared) await renameFile(temporary, to);
  // Renaming one link of a file over another leaves both.
  await rm(temporary, { force: true });
  return shared;
}

export const keptIndexesOf = (home: string): string => path.join(home, 'snapshots', 'indexes');

export function recallIndex(home: string, key: string, index: string): Promise<boolean> {
  return shareIndex(path.join(keptIndexesOf(home), key), index);
}

/** A kept index spares the next snapshot from hashing the same files again. */
export async function keepIndex(home: string, key: string, index: string): Promise<void> {
  const folder = keptIndexesOf(home);
  const isNew = !existsSync(path.join(folder, key));
  await mkdir(folder, { recursive: true });
  await ifPresent(shareIndex(index, path.join(folder, key)));
  if (!isNew) return;
  const files = await mapInBatches(await namesIn(folder), async (name) => {
    const stats = await statOf(path.join(folder, name));
    return { name, size: stats?.size ?? 0, used: stats?.ctimeMs ?? 0 };
  });
  let bytes = 0;
  for (const [place, { name, size }] of files.sort((a, b) => b.used - a.used).entries()) {
    bytes += size;
    if (place >= KEPT_FILES || (place > 3 && bytes > KEPT_BYTES)) await removeAll(path.join(folder, name));
  }
}

/** Fills `git`'s private index from the user's, without the bits that hide edits. */
export async function startFromUserIndex(
  store: Store,
  git: Git,
  { original, index, sparse }: { original: string; index: string; sparse: boolean },
): Promise<StartingIndex> {
  const identify = async (): Promise<string> => {
    const stats = await ifPresent(stat(original, { bigint: true }));
    return digest([original, sparse, stats && [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join()]);
  };
  const key = await identify();
  const record = path.join(keptIndexesOf(store.home), `${key}.json`);
  const known = await readRecord(record, submodulesSchema);
  if (known && (await recallIndex(store.home, key, index))) return { key, submodules: known };

  if (!(await copyIndex(original, index))) await git.bytes(['read-tree', '--empty']);
  if (key !== (await identify())) return startFromUserIndex(store, git, { original, index, sparse });
  const listing = (await git.bytes(['ls-files', '-z', '--stage', '-v'])).toString('latin1');
  const assumed: string[] = [];
  const skipped: string[] = [];
  const submodules: StartingIndex['submodules'] = [];
  for (const [, tag = '', mode, id = '', name = ''] of `\0${listing}`.matchAll(
    /\0(?=[a-zS]|. 160000)(.) (\d+) (\w+) \d\t([^\0]*)/g,
  )) {
    const file = Buffer.from(name, 'latin1').toString();
    if (mode === '160000') submodules.push({ path: file, id });
    if (tag !== tag.toUpperCase()) assumed.push(name);
    // Outside a sparse checkout's patterns, a file that is absent has not been deleted.
    if (/s/i.test(tag) && (!sparse || existsSync(path.join(git.place.cwd, file)))) skipped.push(name);
  }
  for (const [option, names] of [
    ['--no-assume-unchanged', assumed],
    ['--no-skip-worktree', skipped],
  ] as const) {
    if (names.length === 0) continue;
    await git.bytes(['update-index', option, '-z', '--stdin'], { input: joinRecords(names, 'latin1') });
  }
  await replaceFile(record, JSON.stringify(submodules));
  return { key, submodules };
}
