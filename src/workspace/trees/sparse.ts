import { existsSync } from 'node:fs';
import path from 'node:path';
import type { TreeId } from '../../core/snapshot';
import { ancestorsOf, mapInBatches } from '../../system/files';
import { splitRecords } from '../git/command';
import type { Store } from '../git/store';
import { withEntries } from './entries';

/** The tree without what a sparse checkout leaves out. That can be most of it, and a partial clone lacks it. */
export async function checkedOutPart(store: Store, tree: TreeId): Promise<TreeId> {
  if (!store.settings.sparse) return tree;
  const onDisk = new Map<string, boolean>();
  const isAbsent = (file: string): boolean => {
    if (!onDisk.has(file)) onDisk.set(file, existsSync(path.join(store.root, file)));
    return !onDisk.get(file);
  };
  const outermost = new Set<string>();
  const note = (record: string): void => {
    const file = record.slice(2);
    const absent = record.startsWith('S') ? [...ancestorsOf(file), file].find(isAbsent) : undefined;
    if (absent !== undefined) outermost.add(absent);
  };
  await mapInBatches(splitRecords(await store.git.bytes(['ls-files', '-z', '-t'])), note, 2000);
  return withEntries(
    store,
    tree,
    [...outermost].map((file) => [file, null] as const),
  );
}
