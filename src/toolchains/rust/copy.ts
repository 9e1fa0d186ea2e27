import { constants } from 'node:fs';
import { cp } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { foldersUpFrom, isListed, joinPath, placeIn } from '../../core/paths';
import { namesIn, textOf } from '../../system/disk';
import { mapInBatches, removeAll, statOf } from '../../system/files';
import type { Copy, CopyRules } from '../toolchain';

const lockSchema = z.object({
  package: z.array(z.object({ name: z.string(), source: z.string().optional() })),
});
const PROFILES = ['debug', 'release'];

/** A target folder gathers builds for years: of every version, feature set and compiler. */
const NEWEST_BUILDS = 8;

const packageIn = (fingerprint: string): string => fingerprint.slice(0, fingerprint.lastIndexOf('-'));

/**
 * Cargo judges the project's own crates by file times, so their builds go. Those of registry and git packages
 * are named by content and cannot go stale, and they are most of the wait. Nor can the compiler's incremental cache.
 */
async function keepOnlyForeignBuilds(target: string, foreign: Set<string>): Promise<void> {
  const keepOnly = async (folder: string, keep: (name: string) => boolean): Promise<void> => {
    if (!(await statOf(folder))?.isDirectory()) return removeAll(folder);
    for (const name of await namesIn(folder)) if (!keep(name)) await removeAll(path.join(folder, name));
  };
  await keepOnly(target, (name) => PROFILES.includes(name));
  for (const profile of PROFILES.map((name) => path.join(target, name))) {
    await keepOnly(profile, (name) => ['deps', 'build', '.fingerprint', 'incremental'].includes(name));
    // A build's files carry the hash that ends its fingerprint's name.
    const hashes = new Set<string>();
    for (const name of await namesIn(path.join(profile, '.fingerprint'))) {
      if (foreign.has(packageIn(name))) hashes.add(hashIn(name));
    }
    for (const folder of ['.fingerprint', 'build', 'deps']) {
      await keepOnly(path.join(profile, folder), (name) => hashes.has(hashIn(name)));
    }
  }
}

/** Starts a profile off with the workspace's builds of other people's packages. Cargo still checks each one. */
async function borrowForeignBuilds(from: string, to: string, foreign: Set<string>): Promise<void> {
  if (await statOf(path.join(to, '.fingerprint'))) return;
  const names = (await namesIn(path.join(from, '.fingerprint'))).filter((name) =>
    foreign.has(packageIn(name)),
  );
  const builds = await mapInBatches(names, async (name) => ({
    name,
    made: (await statOf(path.join(from, '.fingerprint', name)))?.mtimeMs ?? 0,
  }));
  const taken = new Map<string, string[]>();
  for (const { name } of builds.sort((one, other) => other.made - one.made))
    taken.set(packageIn(name), [...(taken.get(packageIn(name)) ?? []), hashIn(name)].slice(0, NEWEST_BUILDS));
  const hashes = new Set([...taken.values()].flat());

  // Cargo compares the times of a package and its dependencies, and trusts a fingerprint, so those come last.
  const options = {
    recursive: true,
    preserveTimestamps: true,
    verbatimSymlinks: true,
    mode: constants.COPYFILE_FICLONE,
  };
  for (const folder of ['deps', 'build', '.fingerprint']) {
    const wanted = (await namesIn(path.join(from, folder))).filter((name) => hashes.has(hashIn(name)));
    await mapInBatches(
      wanted,
      (name) => cp(path.join(from, folder, name), path.join(to, folder, name), options),
      8,
    );
  }
}

function hashIn(name: string): string {
  return /-([0-9a-f]{16})(\.|$)/.exec(name)?.[1] ?? name;
}

async function foreignPackages(lockFile: string): Promise<Set<string>> {
  try {
    const packages = lockSchema.parse(parse((await textOf(lockFile)) ?? '')).package;
    const local = new Set(packages.filter((each) => each.source === undefined).map((each) => each.name));
    return new Set(packages.map((each) => each.name).filter((name) => !local.has(name)));
  } catch {
    return new Set();
  }
}

/** The outermost folder with a Cargo.toml on the way to where commands run, unless its `target` is in the tree. */
function projectOf({ paths, folder }: Copy): string | null {
  const project = foldersUpFrom(joinPath(folder, 'Cargo.toml')).findLast((each) =>
    isListed(paths, joinPath(each, 'Cargo.toml')),
  );
  if (project === undefined) return null;
  const target = joinPath(project, 'target');
  return isListed(paths, target) || paths[placeIn(paths, `${target}/`)]?.startsWith(`${target}/`)
    ? null
    : project;
}

export const copy: CopyRules = {
  manifests: /(^|\/)Cargo\.toml$/,
  kept: (place) =>
    [projectOf(place)].flatMap((project) => (project === null ? [] : [joinPath(project, 'target')])),
  async relocate(place, env): Promise<Record<string, string>> {
    const project = projectOf(place);
    if (project !== null) {
      const foreign = await foreignPackages(path.join(place.to, project, 'Cargo.lock'));
      const own = path.join(place.to, project, 'target');
      const theirs = path.resolve(place.from, project, env.CARGO_TARGET_DIR ?? 'target');
      await keepOnlyForeignBuilds(own, foreign);
      // The workspace may be building or cleaning meanwhile, and Cargo can do without.
      for (const profile of PROFILES)
        await borrowForeignBuilds(path.join(theirs, profile), path.join(own, profile), foreign).catch(() =>
          removeAll(path.join(own, profile)),
        );
    }
    if (!place.paths.some((file) => file.endsWith('Cargo.toml'))) return {};
    // A target folder shared with the workspace would serve the workspace's build.
    const target = path.join(place.to, project ?? place.folder, 'target');
    return { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target };
  },
};
