import path from 'node:path';
import { z } from 'zod';
import type { TreeId } from '../../core/snapshot';
import { readRecord, replaceFile } from '../../system/files';
import type { Store } from '../git/store';
import { entryAt, FOLDER, OPAQUE, withEntries, type Entry } from '../trees/entries';

// A snapshot names a submodule or nested repository by its commit, or by the tree of its working files when
// they differ from that. The store borrows its objects, so either can be opened into an ordinary folder.

const MAX_REMEMBERED = 2000;
const pathsSchema = z.array(z.string());
const recordOf = (home: string): string => path.join(home, 'snapshots', 'opaque.json');

export async function opaquePaths(home: string): Promise<string[]> {
  return (await readRecord(recordOf(home), pathsSchema)) ?? [];
}

/** Knowing where such entries can be spares a walk of every tree. */
export async function rememberOpaque(store: Store, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const known = new Set(await opaquePaths(store.home));
  if (paths.every((file) => known.has(file))) return;
  await replaceFile(
    recordOf(store.home),
    JSON.stringify([...new Set([...known, ...paths])].slice(-MAX_REMEMBERED)),
  );
}

interface Expansion {
  /** With nested repositories as folders, and without the entries that have nothing behind them. */
  tree: TreeId;
  /** The paths that were opened or dropped. */
  opaque: string[];
}

export async function expandTree(store: Store, tree: TreeId): Promise<Expansion> {
  const expansion: Expansion = { tree, opaque: [] };
  // Sorted, so that a repository is opened before those inside it.
  for (const file of (await opaquePaths(store.home)).sort()) {
    const entry = await entryAt(store, expansion.tree, file);
    if (entry?.mode !== OPAQUE) continue;
    const id = (await store.reader.read(`${entry.id}^{tree}`, 0))?.id;
    const folder: Entry | null = id === undefined || id === store.emptyTree ? null : { mode: FOLDER, id };
    expansion.tree = await withEntries(store, expansion.tree, [[file, folder]]);
    expansion.opaque.push(file);
  }
  return expansion;
}
