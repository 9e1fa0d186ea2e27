import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { TreeId } from '../core/snapshot';
import { listed } from '../core/wording';
import { mapInBatches } from '../system/files';
import { GitError } from './git/command';
import type { Store } from './git/store';
import { findCommit, readCommit } from './history';
import { withTemporaryFolder } from './snapshots/indexes';
import { readText } from './trees/content';
import {
  changedEntries,
  entryAt,
  isFile,
  OPAQUE,
  sameEntry,
  withEntries,
  type Entry,
  type EntryChange,
} from './trees/entries';

interface Delivery {
  from: TreeId;
  to: TreeId;
  branch: string;
  message: string;
}

type Delivered = { commit: string } | { failure: string };

export async function commitToBranch(store: Store, delivery: Delivery): Promise<Delivered> {
  if (!store.isRepository) {
    return {
      failure: `${store.root} is not a git repository, so nothing was committed. Run "git init" first.`,
    };
  }
  try {
    return await deliver(store, delivery);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return /who you are|auto-detect|empty ident/.test(error.message)
      ? { failure: 'Git does not know who you are, so nothing was committed. Set user.name and user.email.' }
      : { failure: `Nothing was committed: ${error.message}` };
  }
}

async function deliver(store: Store, { from, to, branch, message }: Delivery): Promise<Delivered> {
  const ref = `refs/heads/${branch}`;
  const normal = await store.user.text(['check-ref-format', '--normalize', ref], { allow: [1] });
  if (normal !== ref || branch.startsWith('-') || branch === 'HEAD') {
    return { failure: `"${branch}" is not a valid branch name. Choose another.` };
  }
  const head = await findCommit(store, 'HEAD');
  const headTree = head === null ? store.emptyTree : (await readCommit(store, head)).tree;
  const changes = await changedEntries(store, from, to);
  const entries = await mapInBatches(changes, (change) => entryOnHead(store, headTree, to, change), 8);
  const entangled = changes.filter((_, index) => entries[index] === undefined).map((change) => change.path);
  if (entangled.length > 0) {
    return {
      failure: `The change to ${listed(entangled)} builds on work that is not committed, so it cannot be committed alone. Commit both yourself.`,
    };
  }
  const tree = await withEntries(
    store,
    headTree,
    changes.map((each, at) => [each.path, entries[at] ?? null] as const),
  );

  const existing = await findCommit(store, ref);
  const current = await store.user.text(['symbolic-ref', '--quiet', 'HEAD'], { allow: [1] });
  if (existing !== null || current === ref) {
    // After a crash, the branch may be the one that this very run made.
    const made = existing === null ? null : await readCommit(store, existing);
    if (existing !== null && made?.tree === tree && (made.parent === head || existing === head)) {
      return { commit: existing };
    }
    return { failure: `The branch ${branch} already exists, and was left as it is. Choose another name.` };
  }
  const commit = head !== null && tree === headTree ? head : await createCommit(store, tree, head, message);
  // The empty old value makes git refuse a branch that has appeared meanwhile.
  await store.user.bytes(['update-ref', '-m', 'panda: commit', ref, commit, '']);
  return { commit };
}

/** What the path should be in the commit; undefined if the change cannot be told apart from other work. */
async function entryOnHead(
  store: Store,
  headTree: TreeId,
  to: TreeId,
  { path: file, before, after }: EntryChange,
): Promise<Entry | null | undefined> {
  const committed = await entryAt(store, headTree, file);
  if (after?.mode === OPAQUE) {
    const declared = (await readText(store, to, '.gitmodules'))?.includes(`= ${file}`) ?? false;
    const isCommit = (await store.reader.read(after.id, 0))?.type === 'commit';
    return declared && isCommit ? after : committed;
  }
  if (sameEntry(committed, before) || sameEntry(committed, after)) return after;
  // A file that replaces a folder: the folder's own files are deleted by other changes.
  if (!before && committed && !isFile(committed) && (await entryAt(store, to, file))) return after;
  if (!isFile(committed) || !isFile(before) || !isFile(after)) return undefined;
  const id = await mergeFile(store, [committed, before, after]);
  return id === null ? undefined : { id, mode: before.mode === after.mode ? committed.mode : after.mode };
}

function mergeFile(store: Store, sides: [ours: Entry, base: Entry, theirs: Entry]): Promise<string | null> {
  return withTemporaryFolder(store.home, async (folder) => {
    const files = await mapInBatches([...sides.entries()], async ([index, { id }]) => {
      const file = path.join(folder, String(index));
      await writeFile(file, await store.body(id));
      return file;
    });
    try {
      return await store.write('blob', await store.plain.bytes(['merge-file', '--stdout', ...files]));
    } catch (error) {
      if (error instanceof GitError) return null;
      throw error;
    }
  });
}

/** Made in the store, then moved to the user's repository with exactly the objects that it needs. */
async function createCommit(
  store: Store,
  tree: TreeId,
  head: string | null,
  message: string,
): Promise<string> {
  const signs = (await store.user.text(['config', '--bool', 'commit.gpgsign'], { allow: [1] })) === 'true';
  const options = [...(head === null ? [] : ['-p', head]), ...(signs ? ['-S'] : [])];
  const commit = await store.git.text(['commit-tree', ...options, tree], { input: `${message.trim()}\n` });
  const revisions = head === null ? `${commit}\n` : `${commit}\n^${head}\n`;
  const pack = await store.git.bytes(['pack-objects', '--revs', '--stdout', '-q'], { input: revisions });
  await store.user.bytes(['unpack-objects', '-q'], { input: pack });
  return commit;
}
