import { setImmediate } from 'node:timers/promises';
import { placeIn } from '../../core/paths';
import type { TreeId } from '../../core/snapshot';
import type { Store } from '../git/store';
import { changedEntries, LINK, OPAQUE } from './entries';

interface Listing {
  /** Files and links, sorted. */
  paths: readonly string[];
  links: { path: string; id: string }[];
}

/** The trees of one run differ in a few paths, so their listings share nearly all of their strings. */
const REMEMBERED = 4;
const MOST_PATCHED = 2000;
const remembered = new WeakMap<Store, Map<TreeId, Promise<Listing>>>();

export function listTree(store: Store, tree: TreeId): Promise<Listing> {
  const listings = remembered.get(store) ?? new Map<TreeId, Promise<Listing>>();
  remembered.set(store, listings);
  const last = [...listings].at(-1);
  const listing = listings.get(tree) ?? (last ? patchListing(store, tree, last) : readListing(store, tree));
  listings.delete(tree);
  listings.set(tree, listing);
  for (const old of [...listings.keys()].slice(0, -REMEMBERED)) listings.delete(old);
  return listing;
}

async function patchListing(
  store: Store,
  tree: TreeId,
  [from, known]: [TreeId, Promise<Listing>],
): Promise<Listing> {
  // The other tree may be gone, which is no fault of this one.
  const found = await Promise.all([known, changedEntries(store, from, tree)]).catch(() => null);
  if (!found || found[1].length > MOST_PATCHED) return readListing(store, tree);
  const [old, changes] = found;
  const changed = new Set(changes.map(({ path }) => path));
  const paths = [...old.paths];
  const links = old.links.filter(({ path }) => !changed.has(path));
  for (const { path, before, after } of changes) {
    const [leaves, enters] = [before, after].map((entry) => entry !== null && entry.mode !== OPAQUE);
    paths.splice(placeIn(paths, path), leaves ? 1 : 0, ...(enters ? [path] : []));
    if (after?.mode === LINK) links.push({ path, id: after.id });
  }
  return { paths, links };
}

async function readListing(store: Store, tree: TreeId): Promise<Listing> {
  const output = await store.plain.bytes(['ls-tree', '-r', '-z', tree]);
  const paths: string[] = [];
  const links: Listing['links'] = [];
  for (let at = 0, seen = 1; at < output.length; seen++) {
    const tab = output.indexOf(9, at);
    const end = output.indexOf(0, tab);
    const mode = output.toString('latin1', at, at + 6);
    const path = output.toString('utf8', tab + 1, end);
    if (mode !== OPAQUE) paths.push(path);
    if (mode === LINK) links.push({ path, id: output.toString('latin1', tab - tree.length, tab) });
    at = end + 1;
    if (seen % 10_000 === 0) await setImmediate();
  }
  // Git orders by UTF-8 and `sort` by UTF-16, which differ for a few characters.
  return { paths: paths.sort(), links };
}
