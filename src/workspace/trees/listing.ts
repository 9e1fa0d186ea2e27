import { setImmediate } from 'node:timers/promises';
import type { TreeId } from '../../core/snapshot';
import type { Store } from '../git/store';
import { LINK, OPAQUE } from './entries';

interface Listing {
  /** Files and links, in git's order. */
  paths: string[];
  links: { path: string; id: string }[];
}

/** One listing of 100,000 files is several megabytes, and a run looks at a base and a candidate. */
const REMEMBERED = 2;
const remembered = new WeakMap<Store, Map<TreeId, Promise<Listing>>>();

export function listTree(store: Store, tree: TreeId): Promise<Listing> {
  const listings = remembered.get(store) ?? new Map<TreeId, Promise<Listing>>();
  remembered.set(store, listings);
  const listing = listings.get(tree) ?? readListing(store, tree);
  listings.delete(tree);
  listings.set(tree, listing);
  for (const old of [...listings.keys()].slice(0, -REMEMBERED)) listings.delete(old);
  return listing;
}

async function readListing(store: Store, tree: TreeId): Promise<Listing> {
  const output = await store.plain.bytes(['ls-tree', '-r', '-z', tree]);
  const listing: Listing = { paths: [], links: [] };
  for (let at = 0, seen = 1; at < output.length; seen++) {
    const tab = output.indexOf(9, at);
    const end = output.indexOf(0, tab);
    const mode = output.toString('latin1', at, at + 6);
    const path = output.toString('utf8', tab + 1, end);
    if (mode !== OPAQUE) listing.paths.push(path);
    if (mode === LINK) listing.links.push({ path, id: output.toString('latin1', tab - tree.length, tab) });
    at = end + 1;
    if (seen % 10_000 === 0) await setImmediate();
  }
  return listing;
}
