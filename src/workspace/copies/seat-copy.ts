import { mkdtemp, readdir, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { withholding } from '../../core/secrets';
import type { TreeId } from '../../core/snapshot';
import { textOf } from '../../system/disk';
import { removeAll, replaceFile } from '../../system/files';
import { GitError } from '../git/command';
import { createRepository } from '../git/private-repository';
import type { Store } from '../git/store';
import { tryLock } from '../lock';
import { copyByProductMatcher } from '../snapshots/by-products';
import { captureFiles, fingerprint } from '../snapshots/capture';
import { expandTree } from '../snapshots/nested';
import { withEntries } from '../trees/entries';
import { checkedOutPart } from '../trees/sparse';
import {
  carryBack,
  copiesFolderOf,
  plantRepository,
  resetCheckout,
  scratchCommit,
  type Checkout,
} from './checkout';
import { withheldPaths } from './withheld';

interface Loan {
  tree: TreeId;
  excluded: string[];
  leaveOut: (file: string) => boolean;
  onProgress: (message: string) => void;
}

export async function withEmptyFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'panda-seat-')));
  try {
    return await work(folder);
  } finally {
    await removeAll(folder);
  }
}

export async function lendCopy<T>(
  store: Store,
  loan: Loan,
  work: (folder: string) => Promise<T>,
): Promise<{ value: T; after: TreeId }> {
  for (let number = 1; ; number++) {
    const slot = path.join(copiesFolderOf(store.home), `seat-${number}`);
    const release = await tryLock(slot);
    if (!release) continue;
    try {
      return await lendSlot(store, slot, loan, work);
    } finally {
      await release();
    }
  }
}

async function lendSlot<T>(
  store: Store,
  slot: string,
  { tree, excluded, leaveOut, onProgress }: Loan,
  work: (folder: string) => Promise<T>,
): Promise<{ value: T; after: TreeId }> {
  const isExcluded = withholding(excluded);
  const { tree: expanded, opaque } = await expandTree(store, tree);
  const present = await checkedOutPart(store, expanded);
  const withheld = await withheldPaths(store, present, excluded);
  const given = await withEntries(
    store,
    present,
    withheld.map((file) => [file, null] as const),
  );

  const gitDir = path.join(slot, 'git');
  const root = path.join(slot, 'files', path.basename(store.root) || 'root');
  const index = path.join(gitDir, 'index');
  const git = store.plain.at({
    cwd: root,
    env: { GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_OBJECT_DIRECTORY: store.objects },
  });
  const checkout: Checkout = { root, index, git };

  // Names the tree that the last borrower left untouched. Such a copy needs no pass over its files.
  const untouchedFile = path.join(slot, 'untouched');
  const untouched = await textOf(untouchedFile);
  if ((await textOf(path.join(gitDir, 'HEAD'))) === null) onProgress('Making a scratch copy for a seat');
  await removeAll(untouchedFile);
  await createRepository(gitDir, {
    format: store.format,
    verbatim: true,
    commit: await scratchCommit(store, given),
  });
  if (untouched === null || !(await switchTree(checkout, untouched, given)))
    await resetCheckout(checkout, given, []);
  await plantRepository(store, checkout, given, true);

  // An agent may start in the folder above, where it must find nothing that an earlier one left.
  for (const entry of await readdir(path.dirname(root))) {
    if (entry !== path.basename(root)) await removeAll(path.join(path.dirname(root), entry));
  }
  const value = await work(root);

  const isByProduct = await copyByProductMatcher(store.home, root);
  const request = { git, index, key: null, leaveOut: (file: string) => leaveOut(file) || isByProduct(file) };
  const capture = await captureFiles(store, request);
  const repositories = capture.repositories.map((file) => [file, fingerprint(store, file)] as const);
  const now = await withEntries(store, capture.tree, repositories);
  if (now === given && capture.outside.length === 0) await replaceFile(untouchedFile, given);
  return { value, after: await carryBack(store, { tree, given, now, opaque }, (file) => !isExcluded(file)) };
}

async function switchTree({ git, root }: Checkout, from: TreeId, to: TreeId): Promise<boolean> {
  if ((await textOf(path.join(root, '.git', 'HEAD'))) === null) return false;
  try {
    if (from !== to) await git.bytes(['read-tree', '-m', '-u', from, to]);
    return true;
  } catch (error) {
    if (error instanceof GitError) return false;
    throw error;
  }
}
