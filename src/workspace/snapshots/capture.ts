import { accessSync, constants, lstatSync } from 'node:fs';
import { digest } from '../../core/digest';
import type { TreeId } from '../../core/snapshot';
import { mapInBatches } from '../../system/files';
import { GitError, joinRecords, type Git } from '../git/command';
import type { Store } from '../git/store';
import { OPAQUE, withEntries, type Entry } from '../trees/entries';
import { generatedFinder } from './generated';
import { keepIndex, recallIndex } from './indexes';
import { diskName, scanFiles, type Scan, type ScannedFile } from './scan';
import { unlessUnchanged } from './unchanged';

const MAX_STORED_BYTES = 32 * 2 ** 20;

export interface Capture {
  /** Without the untracked repositories. */
  tree: TreeId;
  scan: Scan;
  /** Untracked files that are in the tree. */
  added: string[];
  repositories: string[];
  /** Files that the tree holds only as a fingerprint. */
  unstored: { path: string; why: string }[];
  /** Ignored and left-out paths, with each dependency folder or cache named once. Folders end in a slash. */
  outside: string[];
}

interface CaptureRequest {
  /** Runs at the top of the working files, with `index` as its index, which it may replace. */
  git: Git;
  index: string;
  /** Names the index's content, for keeping what was learnt. Null keeps nothing. */
  key: string | null;
  leaveOut: (file: string) => boolean;
}

/** The working files as a tree. It costs one `git status`, and then only what differs from the index. */
export async function captureFiles(store: Store, request: CaptureRequest): Promise<Capture> {
  const { git, index, key, leaveOut } = request;
  const root = git.place.cwd;
  const scan = await scanFiles(git);
  if (key !== null) await keepIndex(store.home, key, index);

  const findGenerated = generatedFinder(root);
  const outside = new Set<string>();
  const setAside = (file: string, always: boolean): boolean => {
    const holder = findGenerated(file)?.path;
    if (holder === undefined && !always && !leaveOut(file.replace(/\/$/, ''))) return false;
    outside.add(holder === undefined || holder === file ? file : `${holder}/`);
    return true;
  };
  await mapInBatches(scan.ignored, (file) => setAside(file, true), 1000);
  const kept = await mapInBatches(scan.untracked, (file) => (setAside(file.path, false) ? [] : [file]), 1000);
  const untracked = kept.flat();
  const added = untracked.filter((file) => !file.path.endsWith('/'));

  const stored: ScannedFile[] = [];
  const unstored: (Capture['unstored'][number] & { entry: Entry })[] = [];
  const sort = (file: ScannedFile): void => {
    const refusal = whyNotStored(root, file);
    if (!refusal) stored.push(file);
    else unstored.push({ path: file.path, why: refusal.why, entry: fingerprint(store, refusal.identity) });
  };
  await mapInBatches([...scan.modified, ...added], sort, 1000);

  const write = (): Promise<TreeId> => writeTree(store, request, stored, scan.deleted);
  const written = await (key === null
    ? write()
    : unlessUnchanged(store, { root, key, stored, deleted: scan.deleted }, write));
  await store.freshen(written);
  return {
    tree: await withEntries(
      store,
      written,
      unstored.map((file) => [file.path, file.entry] as const),
    ),
    scan,
    added: added.map((file) => file.path),
    repositories: untracked.flatMap((file) => (file.path.endsWith('/') ? [file.path.slice(0, -1)] : [])),
    unstored: unstored.map((file) => ({ path: file.path, why: file.why })),
    outside: [...outside],
  };
}

/** An entry that changes when the thing does, and has no object behind it. */
export function fingerprint(store: Store, identity: string): Entry {
  return { mode: OPAQUE, id: store.idOf('commit', Buffer.from(identity)) };
}

function whyNotStored(root: string, scanned: ScannedFile): { why: string; identity: string } | null {
  const file = diskName(root, scanned);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return null;
  const identity = [stats.size, stats.mtimeMs, stats.ctimeMs].join();
  if (stats.size > MAX_STORED_BYTES) {
    return { why: `skipped: larger than ${MAX_STORED_BYTES / 2 ** 20} MB`, identity };
  }
  try {
    accessSync(file, constants.R_OK);
    return null;
  } catch {
    return { why: 'skipped: no permission to read it', identity };
  }
}

async function writeTree(
  store: Store,
  { git, index, key }: CaptureRequest,
  stored: ScannedFile[],
  deleted: ScannedFile[],
): Promise<TreeId> {
  const namesOf = (files: ScannedFile[]): Buffer =>
    joinRecords(
      files.map(({ raw }) => raw),
      'latin1',
    );
  const update = async (options: string[], files: ScannedFile[]): Promise<void> => {
    if (files.length > 0)
      await git.bytes(['update-index', ...options, '-z', '--stdin'], { input: namesOf(files) });
  };
  const write = async (fromStart: boolean): Promise<TreeId> => {
    if (fromStart) await update(['--force-remove'], deleted);
    await update(['--add', '--remove', '--replace'], stored);
    // A partial clone lacks blobs by design. Otherwise a blob that was pruned must be noticed.
    return git.text(['write-tree', ...(store.settings.sparse ? ['--missing-ok'] : [])]);
  };
  if (key === null) return write(true);

  // An index that had the same paths added knows their sizes and times, so only files edited since are read.
  const resultKey = digest([key, ...[stored, deleted].map((files) => namesOf(files).toString('latin1'))]);
  let tree: TreeId;
  try {
    tree = await write(!(await recallIndex(store.home, resultKey, index)));
  } catch (error) {
    if (!(error instanceof GitError) || !(await recallIndex(store.home, key, index))) throw error;
    tree = await write(true);
  }
  await keepIndex(store.home, resultKey, index);
  return tree;
}
