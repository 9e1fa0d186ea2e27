import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import type { TreeId } from '../../core/snapshot';
import { removeAll, statOf } from '../../system/files';
import { GitError, type Git } from '../git/command';
import { createRepository } from '../git/private-repository';
import type { Store } from '../git/store';
import { fingerprint } from '../snapshots/capture';
import { copyIndex } from '../snapshots/indexes';
import { changedEntries, entryAt, FOLDER, OPAQUE, withEntries, type Entry } from '../trees/entries';
import { folderForCopies } from '../../system/platform';

/** A folder of working files, and the git and index that keep it, which lie outside it. */
export interface Checkout {
  root: string;
  index: string;
  git: Git;
}

export const copiesFolderOf = (home: string): string => path.join(folderForCopies(home), 'copies');

/**
 * Updates the files in place, and removes all else but the paths in `keep`. Returns false if the copy was
 * beyond repair and had to be made anew, so that those are gone too.
 */
export async function resetCheckout(checkout: Checkout, tree: TreeId, keep: string[]): Promise<boolean> {
  const { root, index, git } = checkout;
  const literal = (file: string): string => `/${file.replace(/[\\*?[\] !#]/g, '\\$&')}`;
  const reset = async (): Promise<void> => {
    if (!(await statOf(root))?.isDirectory()) await removeAll(root);
    await mkdir(root, { recursive: true });
    await Promise.all([removeAll(`${index}.lock`), removeAll(path.join(root, '.git'))]);
    await git.bytes(['read-tree', '--reset', '-u', tree]);
    await git.bytes(['clean', '-ffdxq', ...keep.flatMap((file) => ['-e', literal(file)])]);
  };
  try {
    await reset();
    return true;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    await Promise.all([removeAll(root), removeAll(index)]);
    await reset();
    return false;
  }
}

/** A commit of the tree with no history behind it. */
export function scratchCommit(store: Store, tree: TreeId): Promise<string> {
  const who = 'Panda <panda@localhost> 1000000000 +0000';
  return store.write(
    'commit',
    Buffer.from(`tree ${tree}\nauthor ${who}\ncommitter ${who}\n\nScratch copy\n`),
  );
}

/** Git commands run in the copy work as usual, and stop at this repository instead of finding another. */
export async function plantRepository(
  store: Store,
  { root, index }: Checkout,
  tree: TreeId,
  verbatim: boolean,
): Promise<void> {
  const gitDir = path.join(root, '.git');
  const commit = await scratchCommit(store, tree);
  await removeAll(gitDir);
  await createRepository(gitDir, { format: store.format, verbatim, borrow: store.objects, commit });
  await copyIndex(index, path.join(gitDir, 'index'));
}

/**
 * What was done to a copy, as a change of the tree that it stands for. `given` is that tree as it was checked
 * out. A change inside a nested repository shows as a change of that repository's entry.
 */
export async function carryBack(
  store: Store,
  { tree, given, now, opaque }: { tree: TreeId; given: TreeId; now: TreeId; opaque: string[] },
  counts: (file: string) => boolean = () => true,
): Promise<TreeId> {
  const entries = new Map<string, Entry | null>();
  for (const { path: file, after } of await changedEntries(store, given, now)) {
    if (!counts(file)) continue;
    const holder = opaque.find((each) => file.startsWith(`${each}/`));
    if (holder === undefined) {
      entries.set(file, after);
    } else if (!entries.has(holder)) {
      const folder = await entryAt(store, now, holder);
      entries.set(
        holder,
        folder?.mode === FOLDER ? { mode: OPAQUE, id: folder.id } : fingerprint(store, holder),
      );
    }
  }
  return withEntries(store, tree, entries);
}
