import path from 'node:path';
import type { TreeId } from '../core/snapshot';
import { copiesFolderOf } from './copies/checkout';
import { mapInBatches, namesIn, removeAll, replaceFile, statOf } from './files';
import { createGit, gitEnvironment, splitRecords, type Git } from './git/command';
import { storeFolder } from './git/store';
import { tryLock } from './lock';
import { keptIndexesOf, temporaryFolderOf } from './snapshots/indexes';
import { opaquePaths } from './snapshots/nested';

const HOUR_MS = 3_600_000;
/** A run in another process may hold a tree that it has not recorded yet. */
const GRACE_MS = 2 * HOUR_MS;
const IDLE_COPY_MS = 14 * 24 * HOUR_MS;
/** Walking the kept trees takes time in a large repository, and what it frees can wait. */
const INTERVAL_MS = HOUR_MS;

/** Removes private objects that none of the trees needs, copies that have long been idle, and what a crash left. */
export async function pruneWorkspace(
  home: string,
  keepTrees: readonly TreeId[],
  { env = process.env, now = Date.now() }: { env?: NodeJS.ProcessEnv; now?: number } = {},
): Promise<void> {
  const gitDir = storeFolder(home);
  const olderThan = async (file: string, age: number): Promise<boolean> =>
    now - ((await statOf(file))?.mtimeMs ?? 0) > age;
  const marker = path.join(gitDir, 'pruned');
  if (!(await statOf(gitDir)) || !(await olderThan(marker, INTERVAL_MS))) return;
  await replaceFile(marker, '');

  for (const name of await namesIn(temporaryFolderOf(home))) {
    const folder = path.join(temporaryFolderOf(home), name);
    if (await olderThan(folder, GRACE_MS)) await removeAll(folder);
  }
  for (const name of (await namesIn(copiesFolderOf(home))).filter((each) => !each.includes('.'))) {
    const slot = path.join(copiesFolderOf(home), name);
    const release = (await olderThan(slot, IDLE_COPY_MS)) ? await tryLock(slot) : null;
    if (release) await removeAll(slot).finally(release);
  }

  const objects = path.join(gitDir, 'objects');
  const old = new Map<string, string>();
  for (const prefix of (await namesIn(objects)).filter((name) => /^[0-9a-f]{2}$/.test(name))) {
    await mapInBatches(await namesIn(path.join(objects, prefix)), async (name) => {
      const file = path.join(objects, prefix, name);
      if (await olderThan(file, GRACE_MS)) old.set(prefix + name, file);
    });
  }
  if (old.size === 0) return;
  const signal = new AbortController().signal;
  const git = createGit({ cwd: gitDir, env: { ...gitEnvironment(env), GIT_DIR: gitDir }, signal });
  for (const id of await reachableFrom(git, keepTrees)) old.delete(id);
  if (old.size === 0) return;
  // A kept index vouches for its objects without reading them.
  await removeAll(keptIndexesOf(home));
  await mapInBatches([...old.values()], async (file) =>
    (await olderThan(file, GRACE_MS)) ? removeAll(file) : null,
  );
}

async function reachableFrom(git: Git, roots: readonly string[]): Promise<string[]> {
  const input = (ids: readonly string[]): string => ids.map((id) => `${id}\n`).join('');
  const types = await git.text(['cat-file', '--batch-check'], { input: input([...new Set(roots)]) });
  const trees = [...types.matchAll(/^(\w+) tree /gm)].map(([, id = '']) => id);
  if (trees.length === 0) return [];
  const options = ['--objects', '--no-object-names', '--missing=allow-any', '--stdin'];
  const reached = (await git.text(['rev-list', ...options], { input: input(trees) })).split('\n');
  // Git does not follow the entry of a nested repository, which may name a tree of ours.
  const opaque = await opaquePaths(path.dirname(git.place.cwd));
  const nested: string[] = [];
  for (const tree of opaque.length > 0 ? trees : []) {
    const rows = splitRecords(await git.bytes(['ls-tree', '-r', '-d', '-z', tree], { allow: [1, 128] }));
    nested.push(...rows.flatMap((row) => /^160000 commit (\w+)/.exec(row)?.[1] ?? []));
  }
  return nested.length === 0 ? reached : reached.concat(await reachableFrom(git, nested));
}
