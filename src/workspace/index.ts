import { mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import type { CheckRules } from '../core/contract';
import { pathMatcher } from '../core/paths';
import type { Snapshot, TreeId } from '../core/snapshot';
import type { Workspace } from '../ports/workspace';
import { mapInBatches, pathInside } from '../system/files';
import { checkSlotOf, prepareCheckCopy } from './copies/check-copy';
import { lendCopy, withEmptyFolder } from './copies/seat-copy';
import { digestSurroundings, readSurroundings, sortOutside, type Surroundings } from './copies/surroundings';
import { commitToBranch } from './delivery';
import { readDiskFile } from './disk-writer';
import { openStore, type Store } from './git/store';
import { commitMessages, findCommit, resolveTarget } from './history';
import { filesPutAway, readJourney, readPosition } from './journey';
import type { WorkspaceLocation } from './location';
import { waitForLock } from './lock';
import { baseOfMerge, resolvePushed } from './outgoing';
import { matchesEntry, planWrites } from './planned-writes';
import { adoptByProducts, byProductMatcher } from './snapshots/by-products';
import { hiddenFiles } from './snapshots/hidden';
import { filesOnDisk, ignoreRules } from './snapshots/ignored';
import { expandTree } from './snapshots/nested';
import { surveyWorkspace, type Survey } from './snapshots/snapshot';
import { readText } from './trees/content';
import { diffTrees, measureChanges } from './trees/diff';
import { composeTree, editTree } from './trees/edit';
import { changedEntries, type EntryChange } from './trees/entries';
import { listTree } from './trees/listing';
import { treeOf } from './trees/merge';
import { rankFiles } from './trees/rank';
import { searchTree } from './trees/search';
import { checkedOutPart } from './trees/sparse';

export { locateWorkspace, type WorkspaceLocation } from './location';
export { pruneWorkspace } from './prune';

export interface WorkspaceOptions {
  /** This workspace's private folder. Several processes may use it at once. */
  home: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** Untracked files to leave out of snapshots, such as declared reports. Patterns from the root. */
  ignore?: string[];
  onProgress?: (message: string) => void;
}

/** The last snapshot, shared with workspaces opened since. What it saw outside the tree is as fresh as the tree. */
let latest: { key: string; survey: Survey; at: number } | undefined;
const REUSE_MS = 10_000;

export async function openWorkspace(
  location: WorkspaceLocation,
  options: WorkspaceOptions,
): Promise<Workspace> {
  const { root, folder } = location;
  const { env, signal, onProgress = () => undefined } = options;
  await mkdir(options.home, { recursive: true, mode: 0o700 });
  const home = await realpath(options.home);
  const store = await openStore(location, { home, env, signal });
  // A pattern for the root itself would leave out every new file.
  const ignore = [...(options.ignore ?? []), pathInside(root, home) ?? ''].filter(
    (each) => !/^[./*]*$/.test(each),
  );
  const isDeclared = pathMatcher(ignore);

  const leftOut = async (): Promise<(file: string) => boolean> => {
    const isByProduct = await byProductMatcher(home, root);
    return (file) => isDeclared(file) || isByProduct(file);
  };
  const key = JSON.stringify([root, home, ignore]);
  const survey = async (): Promise<Survey> => {
    const found = await surveyWorkspace(store, await leftOut());
    latest = { key, survey: found, at: performance.now() };
    return found;
  };
  const recent = (): Survey | undefined =>
    latest?.key === key && performance.now() - latest.at < REUSE_MS ? latest.survey : undefined;
  const snapshot = async (): Promise<Snapshot> => {
    const { tree, uncovered } = await survey();
    return { tree, uncovered };
  };
  const outsideFiles = async (): Promise<string[]> => {
    const { outside } = recent() ?? (await survey());
    const isLeftOut = await leftOut();
    return outside.filter((file) => !isLeftOut(file.replace(/\/$/, '')));
  };
  const surroundingsOf = async (tree: TreeId, rules: CheckRules): Promise<Surroundings> =>
    readSurroundings(store, { tree, rules, folder, outside: await outsideFiles() });
  const opened = async (tree: TreeId): Promise<TreeId> => (await expandTree(store, tree)).tree;

  return {
    root,
    folder,
    snapshot,
    async resolve(target) {
      if (target.type === 'pull_request') {
        return (await import('./pull-request')).resolvePullRequest(store, target, options.env);
      }
      if (target.type === 'pushed') return { ...(await resolvePushed(store, target)), messages: [] };
      const start = await resolveTarget(store, target, snapshot);
      const merged = target.type === 'staged' && target.index !== undefined && (await baseOfMerge(store));
      if (merged) return { ...start, base: merged, messages: [] };
      const tip = await findCommit(store, target.type === 'commit' ? target.ref : 'HEAD');
      return { ...start, messages: await commitMessages(store, start.base.commit, tip) };
    },
    async drift(tree) {
      const now = await snapshot();
      const changes = await changedEntries(store, tree, now.tree);
      const isByProduct = await byProductMatcher(home, root);
      const changed = await mapInBatches(
        changes,
        async (each) => ((await isDrift(store, each, isByProduct)) ? [each.path] : []),
        8,
      );
      return { snapshot: now, changed: changed.flat() };
    },
    wasJustAt: (tree) => recent()?.tree === tree,
    hidden: async (base) => hiddenFiles(store, await opened(base), await outsideFiles()),
    unmerged: async () => (recent() ?? (await survey())).unmerged,
    headFile: path.join(store.layout.gitDir, 'HEAD'),
    position: () => readPosition(store),
    journey: (pin) => readJourney(store, pin),
    filesPutAway: (since, commits) => filesPutAway(store, since, commits),
    treeOf: (recipe) => treeOf(store, recipe),
    adoptByProducts: (files) => adoptByProducts(home, root, files),
    outside: async (tree, rules) => sortOutside(store, { tree, rules, outside: await outsideFiles() }),
    filesOnDisk: (entries) => filesOnDisk(root, entries),
    ignoreRules: (files) => ignoreRules(store, files),
    environment: async (tree, rules) => digestSurroundings(root, await surroundingsOf(tree, rules)),

    changes: (from, to) => measureChanges(store, from, to),
    diff: (from, to, wanted) => diffTrees(store, from, to, wanted),
    list: async (tree) => (await listTree(store, await opened(tree))).paths,
    read: async (tree, file) =>
      (await readText(store, tree, file)) ?? readText(store, await opened(tree), file),
    search: async (tree, query) => searchTree(store, await opened(tree), query),
    rank: async (tree, text, limit) => rankFiles(store, await checkedOutPart(store, tree), text, limit),
    compose: (tree, overrides) => composeTree(store, tree, overrides),
    edit: (tree, edits) => editTree(store, tree, edits),

    async exclusively(work) {
      const onWait = (): void => onProgress('Waiting for other checks of this repository');
      const release = await waitForLock(checkSlotOf(home), signal, onWait);
      try {
        return await work();
      } finally {
        await release();
      }
    },
    async checkCopy(tree, rules) {
      const surroundings = await surroundingsOf(tree, rules);
      return prepareCheckCopy(store, {
        tree,
        rules,
        folder,
        surroundings,
        env,
        leaveOut: isDeclared,
        onProgress,
      });
    },
    async withSeatCopy(tree, excluded, work) {
      if (tree === null) return { value: await withEmptyFolder(work), after: null };
      return lendCopy(store, { tree, excluded, leaveOut: isDeclared, onProgress }, work);
    },

    planWrites: (from, to) => planWrites(store, from, to),
    readDisk: (file) => readDiskFile(root, file),
    commit: (from, to, branch, message) => commitToBranch(store, { from, to, branch, message }),
  };
}

/** A file that snapshots have come to leave out has not changed while the disk holds it, or what checks make of it. */
async function isDrift(
  store: Store,
  { path, before, after }: EntryChange,
  isByProduct: (file: string) => boolean,
): Promise<boolean> {
  const found = after ? null : await readDiskFile(store.root, path);
  return !found || !(isByProduct(path) || (await matchesEntry(store, path, found, before)));
}
