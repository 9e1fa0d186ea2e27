import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import type { TreeId } from '../../core/snapshot';
import type { Store } from '../git/store';
import { diskName, type ScannedFile } from './scan';

/** What `git status` has just found to differ from the index that `key` names. */
interface Difference {
  root: string;
  key: string;
  stored: ScannedFile[];
  deleted: ScannedFile[];
}

/** Past these, reading the files here would stall the editor, and git is asked. */
const MOST_FILES = 200;
const MOST_BYTES = 4 * 2 ** 20;
/** Git's settings can change what a file is stored as, and are in no signature. */
const LIFE_MS = 10_000;

let last: { signature: string; tree: TreeId; at: number } | undefined;

/**
 * A run looks at its workspace several times, and mostly finds it as it was. The same index with the same bytes in
 * the same changed files makes the same tree, so git need not write it again.
 */
export async function unlessUnchanged(
  store: Store,
  difference: Difference,
  write: () => Promise<TreeId>,
): Promise<TreeId> {
  const signature = signatureOf(store, difference);
  const known = last?.signature === signature && performance.now() - last.at < LIFE_MS ? last.tree : null;
  if (known !== null && (await store.freshen(known))) return known;
  const tree = await write();
  // A file that was saved while git read it would pair this signature with another tree.
  if (signature !== null && signature === signatureOf(store, difference))
    last = { signature, tree, at: performance.now() };
  return tree;
}

function signatureOf(store: Store, { root, key, stored, deleted }: Difference): string | null {
  if (stored.length > MOST_FILES) return null;
  const hash = createHash('sha256').update(JSON.stringify([store.home, root, key, stored, deleted]));
  let room = MOST_BYTES;
  try {
    for (const file of stored.map((each) => diskName(root, each))) {
      const stats = lstatSync(file);
      room -= stats.size;
      if (!stats.isFile() || room < 0) return null;
      hash.update([stats.mode, stats.size, stats.ino, stats.ctimeMs, ''].join()).update(readFileSync(file));
    }
  } catch {
    return null;
  }
  return hash.digest('hex');
}
