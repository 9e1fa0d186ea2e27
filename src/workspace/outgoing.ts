// What git is about to commit or push, set against what was there before.
import type { Recipe } from '../core/agent-change';
import type { Base, Snapshot } from '../core/snapshot';
import type { Target } from '../ports/workspace';
import type { Store } from './git/store';
import { baseAt, emptyBase, findCommit, readCommit, requireCommit } from './history';
import { treeOf } from './trees/merge';

export async function resolvePushed(
  store: Store,
  target: Extract<Target, { type: 'pushed' }>,
): Promise<{ base: Base; snapshot: Snapshot }> {
  const commit = await requireCommit(store, target.commit);
  const replaced = target.remote && (await findCommit(store, target.remote));
  const known = ['--not', '--remotes', ...(replaced ? [replaced] : [])];
  const listed = await store.user.text(['rev-list', '--boundary', commit, ...known, '--']);
  const edges = listed === '' ? [commit] : (listed.match(/(?<=^-)\w+/gm) ?? []);
  const newest =
    edges.length > 1 ? (await store.user.text(['merge-base', '--independent', ...edges])).split('\n') : edges;
  return {
    base: await baseOfAll(store, newest, 'what the remote has'),
    snapshot: { tree: (await readCommit(store, commit)).tree, uncovered: [] },
  };
}

/** Null unless a merge waits to be committed. */
export async function baseOfMerge(store: Store): Promise<Base | null> {
  const [head, other] = await Promise.all([findCommit(store, 'HEAD'), findCommit(store, 'MERGE_HEAD')]);
  return head && other ? baseOfAll(store, [head, other], 'the two branches, merged') : null;
}

/** What a merge brings in is other people's work, and only what it does beyond merging is the change. */
async function baseOfAll(store: Store, [first, ...others]: string[], label: string): Promise<Base> {
  if (first === undefined) return emptyBase(store);
  if (others.length === 0) return baseAt(store, first, label);
  const merged = others.reduce<Recipe>(
    (onto, commit) => ({ onto, from: { fork: [first, commit] }, to: { commit }, prefer: 'to' }),
    { commit: first },
  );
  return { tree: await treeOf(store, merged), commit: null, label, empty: false };
}
