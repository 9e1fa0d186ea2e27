import type { TreeId } from '../../core/snapshot';
import { mapInBatches } from '../../system/files';
import { recentAnswers } from '../../system/recent';
import { splitRecords } from '../git/command';
import type { Store } from '../git/store';

export const FILE = '100644';
export const EXECUTABLE = '100755';
export const LINK = '120000';
export const FOLDER = '40000';
/** A git link: a submodule, a nested repository, or the fingerprint of a file that is not stored. */
export const OPAQUE = '160000';

export interface Entry {
  mode: string;
  id: string;
}

export interface EntryChange {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

export function isFile(entry: Entry | null): entry is Entry {
  return entry?.mode.startsWith('100') ?? false;
}

export function sameEntry(a: Entry | null, b: Entry | null): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** Keyed by the bytes of each name, so that names which are not UTF-8 are written back as they were. */
type Folder = Map<string, Entry>;

const keyOf = (name: string): string => Buffer.from(name).toString('latin1');

const REMEMBERED_FOLDERS = 256;
const remembered = new WeakMap<Store, Map<TreeId, Promise<Folder>>>();

function readFolder(store: Store, tree: TreeId): Promise<ReadonlyMap<string, Entry>> {
  const folders = remembered.get(store) ?? new Map<TreeId, Promise<Folder>>();
  remembered.set(store, folders);
  if (folders.size > REMEMBERED_FOLDERS) folders.clear();
  const folder = folders.get(tree) ?? parseFolder(store, tree);
  folders.set(tree, folder);
  return folder;
}

async function parseFolder(store: Store, tree: TreeId): Promise<Folder> {
  const folder: Folder = new Map();
  if (tree === store.emptyTree) return folder;
  const body = await store.body(tree);
  const idBytes = store.emptyTree.length / 2;
  for (let at = 0; at < body.length;) {
    const space = body.indexOf(32, at);
    const end = body.indexOf(0, space);
    const mode = body.toString('latin1', at, space).replace(/^0/, '');
    at = end + 1 + idBytes;
    folder.set(body.toString('latin1', space + 1, end), { mode, id: body.toString('hex', end + 1, at) });
  }
  return folder;
}

function writeFolder(store: Store, folder: Folder): Promise<TreeId> {
  // Git sorts a folder as if its name ended in a slash.
  const rows = [...folder].map(([name, entry]) => ({
    order: entry.mode === FOLDER ? `${name}/` : name,
    bytes: Buffer.concat([Buffer.from(`${entry.mode} ${name}\0`, 'latin1'), Buffer.from(entry.id, 'hex')]),
  }));
  rows.sort((a, b) => (a.order < b.order ? -1 : 1));
  return store.write('tree', Buffer.concat(rows.map((row) => row.bytes)));
}

export async function entryAt(store: Store, tree: TreeId, path: string): Promise<Entry | null> {
  let entry: Entry | undefined = { mode: FOLDER, id: tree };
  for (const name of path.split('/')) {
    if (entry?.mode !== FOLDER) return null;
    entry = (await readFolder(store, entry.id)).get(keyOf(name));
  }
  return entry ?? null;
}

/** The tree with these paths set, or deleted for null. The cost follows the paths, not the size of the tree. */
export async function withEntries(
  store: Store,
  tree: TreeId,
  entries: Iterable<readonly [path: string, entry: Entry | null]>,
): Promise<TreeId> {
  const wanted = [...entries];
  if (wanted.length === 0) return tree;
  const folder: Folder = new Map(await readFolder(store, tree));
  const deeper = new Map<string, [string, Entry | null][]>();
  for (const [path, entry] of wanted) {
    const slash = path.indexOf('/');
    const key = keyOf(slash < 0 ? path : path.slice(0, slash));
    if (slash >= 0) {
      const inside = deeper.get(key) ?? [];
      inside.push([path.slice(slash + 1), entry]);
      deeper.set(key, inside);
    } else if (entry) {
      folder.set(key, entry);
    } else {
      folder.delete(key);
    }
  }
  const rebuild = async ([key, inside]: [string, [string, Entry | null][]]): Promise<void> => {
    const present = folder.get(key);
    const id = await withEntries(store, present?.mode === FOLDER ? present.id : store.emptyTree, inside);
    if (id !== store.emptyTree) folder.set(key, { mode: FOLDER, id });
    else if (present?.mode === FOLDER) folder.delete(key);
  };
  await mapInBatches([...deeper], rebuild, 8);
  return writeFolder(store, folder);
}

const comparisons = recentAnswers<EntryChange[]>(16, 30_000);

export async function changedEntries(store: Store, from: TreeId, to: TreeId): Promise<EntryChange[]> {
  if (from === to) return [];
  return [...(await comparisons([store.home, from, to].join(), () => compareTrees(store, from, to)))];
}

async function compareTrees(store: Store, from: TreeId, to: TreeId): Promise<EntryChange[]> {
  const options = ['-r', '-z', '--raw', '--no-renames', '--no-abbrev', '--ignore-submodules=none'];
  const records = splitRecords(await store.plain.bytes(['diff-tree', ...options, from, to]));
  const side = (mode = '', id = ''): Entry | null => (mode === '000000' ? null : { mode, id });
  const changes: EntryChange[] = [];
  for (let at = 0; at < records.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = (records[at] ?? '').slice(1).split(' ');
    changes.push({ path: records[at + 1] ?? '', before: side(oldMode, oldId), after: side(newMode, newId) });
  }
  return changes;
}
