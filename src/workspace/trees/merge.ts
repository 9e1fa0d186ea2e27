import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Merge, Recipe } from '../../core/agent-change';
import type { TreeId } from '../../core/snapshot';
import type { Store } from '../git/store';
import { readCommit } from '../history';
import { changedEntries, entryAt, isFile, sameEntry, withEntries, type Entry } from './entries';

export function treeOf(store: Store, recipe: Recipe): Promise<TreeId> {
  const made = new Map<Recipe, Promise<TreeId>>();
  const make = (part: Recipe): Promise<TreeId> => {
    const tree = made.get(part) ?? build(part);
    made.set(part, tree);
    return tree;
  };
  async function build(part: Recipe): Promise<TreeId> {
    if (typeof part === 'string') return part;
    if ('fork' in part)
      return build({ commit: (await store.user.text(['merge-base', ...part.fork], { allow: [1] })) || null });
    if ('commit' in part)
      return part.commit === null ? store.emptyTree : (await readCommit(store, part.commit)).tree;
    return mergeTrees(store, await make(part.onto), await make(part.from), await make(part.to), part.prefer);
  }
  return make(recipe);
}

async function mergeTrees(
  store: Store,
  onto: TreeId,
  from: TreeId,
  to: TreeId,
  prefer: Merge['prefer'],
): Promise<TreeId> {
  if (onto === from) return to;
  const entries: [string, Entry | null][] = [];
  for (const { path: file, before, after } of await changedEntries(store, from, to)) {
    const own = await entryAt(store, onto, file);
    if (sameEntry(own, after)) continue;
    if (sameEntry(own, before)) entries.push([file, after]);
    else if (isFile(own) && isFile(before) && isFile(after))
      entries.push([file, await mergeFiles(store, [own, before, after], prefer)]);
    else if (prefer === 'to') entries.push([file, after]);
  }
  return entries.length > 0 ? withEntries(store, onto, entries) : onto;
}

async function mergeFiles(
  store: Store,
  sides: [Entry, Entry, Entry],
  prefer: Merge['prefer'],
): Promise<Entry> {
  const folder = await mkdtemp(path.join(tmpdir(), 'panda-merge-'));
  try {
    const files = sides.map((_, index) => path.join(folder, String(index)));
    for (const [index, { id }] of sides.entries()) await writeFile(files[index] ?? '', await store.body(id));
    // It prints nothing for binary files, which cannot be merged.
    const merged = await store.plain.bytes(
      ['merge-file', '-p', prefer === 'to' ? '--theirs' : '--ours', ...files],
      { allow: [255] },
    );
    return merged.length > 0
      ? { mode: sides[2].mode, id: await store.write('blob', merged) }
      : sides[prefer === 'to' ? 2 : 0];
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
