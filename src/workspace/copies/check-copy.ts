import { mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { digest } from '../../core/digest';
import type { CopyRules } from '../../core/gate/mends';
import type { TreeId } from '../../core/snapshot';
import type { CheckCopy } from '../../ports/workspace';
import { mapInBatches, readRecord, removeAll, replaceFile, statOf } from '../../system/files';
import { toolchains } from '../../toolchains/all';
import type { Relocation } from '../../toolchains/relocation';
import type { Store } from '../git/store';
import { diskPathFault } from '../safe-path';
import { copyByProductMatcher, rememberByProducts } from '../snapshots/by-products';
import { captureFiles, type Capture } from '../snapshots/capture';
import { copyIndex, withTemporaryFolder } from '../snapshots/indexes';
import { expandTree } from '../snapshots/nested';
import { listTree } from '../trees/listing';
import { carryBack, copiesFolderOf, resetCheckout, type Checkout } from './checkout';
import { cloneDependency, cloneFile, leadsBack, leaksIn } from './clone';
import { copyVariables } from './copy-variables';
import { plantHistory } from './history';
import { linkNeighbours, MANIFEST } from './neighbours';
import { shortPlace, usualPlace } from './places';
import { installedAmong, stampOf, stampsOf, type Surroundings } from './surroundings';

interface CheckCopyRequest {
  tree: TreeId;
  rules: CopyRules;
  folder: string;
  surroundings: Surroundings;
  env: NodeJS.ProcessEnv;
  leaveOut: (file: string) => boolean;
  onProgress: (message: string) => void;
}

const installSchema = z.object({
  /** The lock files and set-up commands that the dependencies are for. */
  purpose: z.string(),
  /** Stamps of the workspace's dependencies when they were cloned, and of the copy's when they were last sound. */
  originals: z.record(z.string(), z.string()),
  clones: z.record(z.string(), z.string()),
  setUp: z.boolean(),
});
type Install = z.infer<typeof installSchema>;

export const checkSlotOf = (home: string): string => path.join(copiesFolderOf(home), 'checks');

export async function prepareCheckCopy(store: Store, request: CheckCopyRequest): Promise<CheckCopy> {
  const { tree, rules, folder, surroundings, onProgress } = request;
  await mkdir(checkSlotOf(store.home), { recursive: true });
  const placeIn = rules.short_path ? shortPlace : usualPlace;
  const { slot, fence, root } = await placeIn(await realpath(checkSlotOf(store.home)), store.root);
  const index = path.join(slot, 'index');
  // The user's own settings make the files, so that line ends, filters and sparse patterns are the workspace's.
  const git = store.git.at({ cwd: root, env: { GIT_WORK_TREE: root, GIT_INDEX_FILE: index } });
  const checkout: Checkout = { root, index, git };
  const relocation: Relocation = { from: store.root, to: root, signal: git.place.signal };

  const { tree: given, opaque } = await expandTree(store, tree);
  const { paths, links } = await listTree(store, given);
  const place = { ...relocation, slot, folder, paths };
  const record = path.join(slot, 'install.json');
  const purpose = digest([surroundings.locks, rules.setup_commands]);
  const kept = await soundPart(await readRecord(record, installSchema), purpose, surroundings, root);
  await removeAll(record);
  if (!(await statOf(index))) onProgress('Making the first scratch copy for checks');
  const keep = [
    ...Object.keys(kept.clones),
    ...toolchains.flatMap((toolchain) => toolchain.copy?.kept?.(place) ?? []),
  ];
  const intact = await resetCheckout(checkout, given, keep);
  const install = await cloneMissing(intact ? kept : nothingFor(purpose), request, relocation);
  await replaceFile(record, JSON.stringify(install));
  await carryFiles(surroundings.carried, relocation);
  if (store.isRepository) await plantHistory(store, checkout, given);

  const manifests = [...surroundings.carried, ...paths].filter((file) => MANIFEST.test(file));
  const leakyManifests = await linkNeighbours(manifests, fence, relocation);

  const capture = (): Promise<Capture> =>
    withTemporaryFolder(store.home, async (temporary) => {
      const own = path.join(temporary, 'index');
      await copyIndex(index, own);
      const isByProduct = await copyByProductMatcher(store.home, root);
      const carried = new Set(surroundings.carried);
      const leaveOut = (file: string): boolean =>
        carried.has(file) || request.leaveOut(file) || isByProduct(file);
      return captureFiles(store, {
        git: git.at({ env: { GIT_INDEX_FILE: own } }),
        index: own,
        key: null,
        leaveOut,
      });
    });

  const copy: CheckCopy = {
    root,
    env: await copyVariables(request.env, place),
    needsSetUp: !install.setUp,
    async markSetUp() {
      if (rules.setup_commands.length > 0) {
        install.clones = await stampsOf(root, installedAmong(root, (await capture()).outside));
      }
      install.setUp = true;
      copy.needsSetUp = false;
      await replaceFile(record, JSON.stringify(install));
    },
    has: async (file) => (await statOf(path.join(root, file))) !== null,
    async leaks() {
      const installed = await mapInBatches(
        Object.keys(install.clones),
        (each) => leaksIn(each, relocation),
        4,
      );
      const tracked = await mapInBatches(links, async (link) =>
        (await leadsBack(link.path, relocation)) ? [link.path] : [],
      );
      return [...leakyManifests, ...installed.flat(), ...tracked.flat()].sort();
    },
    snapshot: async () => carryBack(store, { tree, given, now: (await capture()).tree, opaque }),
    learnByProducts: async () => rememberByProducts(store.home, root, (await capture()).added),
  };
  return copy;
}

function nothingFor(purpose: string): Install {
  return { purpose, originals: {}, clones: {}, setUp: false };
}

/** The clones that still match the workspace's dependencies and that no check has changed. */
async function soundPart(
  last: Install | null,
  purpose: string,
  { dependencies }: Surroundings,
  root: string,
): Promise<Install> {
  if (last?.purpose !== purpose) return nothingFor(purpose);
  const stamps = await stampsOf(root, Object.keys(last.clones));
  const isSound = (each: string): boolean =>
    stamps[each] === last.clones[each] && dependencies[each] === last.originals[each];
  const names = Object.keys({ ...last.clones, ...last.originals, ...dependencies });
  const sound = (stamped: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(stamped).filter(([each]) => isSound(each)));
  return {
    purpose,
    originals: sound(last.originals),
    clones: sound(last.clones),
    setUp: last.setUp && names.every(isSound),
  };
}

async function cloneMissing(
  kept: Install,
  { surroundings, onProgress }: CheckCopyRequest,
  relocation: Relocation,
): Promise<Install> {
  const clones = { ...kept.clones };
  for (const dependency of Object.keys(surroundings.dependencies)) {
    if (dependency in kept.originals || (await diskPathFault(relocation.to, dependency)) !== null) continue;
    // What the tree holds at that path is part of the change.
    if (await statOf(path.join(relocation.to, dependency))) continue;
    onProgress(`Copying ${dependency} to the scratch copy`);
    await cloneDependency(dependency, relocation);
    const stamp = await stampOf(path.join(relocation.to, dependency));
    if (stamp !== null) clones[dependency] = stamp;
  }
  return { ...kept, originals: surroundings.dependencies, clones };
}

async function carryFiles(files: string[], { from, to }: Relocation): Promise<void> {
  await mapInBatches(files, async (file) => {
    if ((await diskPathFault(to, file)) !== null) return;
    await removeAll(path.join(to, file));
    await mkdir(path.dirname(path.join(to, file)), { recursive: true });
    await cloneFile(path.join(from, file), path.join(to, file));
  });
}
