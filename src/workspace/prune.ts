import path from 'node:path';
import type { TreeId } from '../core/snapshot';
import { namesIn } from '../system/disk';
import { mapInBatches, removeAll, replaceFile, statOf } from '../system/files';
import { copiesFolderOf } from './copies/checkout';
import { shortFolderOf } from './copies/places';
import { createGit, gitEnvironment, type Git } from './git/command';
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
  await removeCopies(home, (slot) => olderThan(slot, IDLE_COPY_MS));

  const objects = path.join(gitDir, 'objects');
  const old = new Map<string, string>();
  const young: string[] = [];
  for (const prefix of (await namesIn(objects)).filter((name) => /^[0-9a-f]{2}$/.test(name))) {
    await mapInBatches(await namesIn(path.join(objects, prefix)), async (name) => {
      const file = path.join(objects, prefix, name);
      if (await olderThan(file, GRACE_MS)) old.set(prefix + name, file);
      else young.push(prefix + name);
    });
  }
  if (old.size === 0) return;
  const signal = new AbortController().signal;
  const git = createGit({ cwd: gitDir, env: { ...gitEnvironment(env), GIT_DIR: gitDir }, signal });
  for (const id of await reachableFrom(git, [...keepTrees, ...young], await opaquePaths(home)))
    old.delete(id);
  if (old.size === 0) return;
  // A kept index vouches for its objects without reading them.
  await removeAll(keptIndexesOf(home));
  await mapInBatches([...old.values()], async (file) =>
    (await olderThan(file, GRACE_MS)) ? removeAll(file) : null,
  );
}

/** Scratch copies, with their dependencies. One that is in use stays. */
export async function removeCopies(home: string, isDue?: (slot: string) => Promise<boolean>): Promise<void> {
  // Version 0.1 kept them in the workspace's own folder on every system.
  for (const folder of new Set([copiesFolderOf(home), path.join(home, 'copies')])) {
    for (const name of (await namesIn(folder)).filter((each) => !each.includes('.'))) {
      const slot = path.join(folder, name);
      const release = ((await isDue?.(slot)) ?? true) ? await tryLock(slot) : null;
      if (!release) continue;
      const folders = [await shortFolderOf(slot), slot].filter((each) => each !== null);
      await Promise.all(folders.map(removeAll)).finally(release);
    }
  }
}

async function reachableFrom(git: Git, roots: string[], opaque: string[]): Promise<string[]> {
  const input = (names: string[]): string => names.map((name) => `${name}\n`).join('');
  const treesAmong = async (names: string[]): Promise<string[]> => {
    const types =
      names.length === 0 ? '' : await git.text(['cat-file', '--batch-check'], { input: input(names) });
    return [...types.matchAll(/^(\w+) tree /gm)].map(([, id = '']) => id);
  };
  // Git does not follow the entry of a nested repository, which may name a tree of ours, nor those inside that.
  const places = opaque.flatMap((file) => [
    file,
    ...opaque.filter((outer) => file.startsWith(`${outer}/`)).map((outer) => file.slice(outer.length + 1)),
  ]);
  const trees = new Set<string>();
  for (let found = await treesAmong(roots); found.length > 0;) {
    for (const tree of found) trees.add(tree);
    const inner = await treesAmong(found.flatMap((tree) => places.map((place) => `${tree}:${place}`)));
    found = [...new Set(inner)].filter((tree) => !trees.has(tree));
  }
  if (trees.size === 0) return [];
  const options = ['--objects', '--no-object-names', '--missing=allow-any', '--stdin'];
  return (await git.text(['rev-list', ...options], { input: input([...trees]) })).split('\n');
}
