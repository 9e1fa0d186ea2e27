import path from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { foldersUpFrom, isListed, joinPath, placeIn } from '../../core/paths';
import { namesIn, textOf } from '../../system/disk';
import { removeAll, statOf } from '../../system/files';
import type { Copy, CopyRules } from '../toolchain';

const lockSchema = z.object({
  package: z.array(z.object({ name: z.string(), source: z.string().optional() })),
});
const PROFILES = ['debug', 'release'];

/**
 * Cargo judges the project's own crates by file times, so their builds go. Those of registry and git packages
 * are named by content and cannot go stale, and they are most of the wait.
 */
async function keepOnlyForeignBuilds(project: string): Promise<void> {
  const target = path.join(project, 'target');
  const foreign = await foreignPackages(path.join(project, 'Cargo.lock'));
  const keepOnly = async (folder: string, keep: (name: string) => boolean): Promise<void> => {
    if (!(await statOf(folder))?.isDirectory()) return removeAll(folder);
    for (const name of await namesIn(folder)) if (!keep(name)) await removeAll(path.join(folder, name));
  };
  await keepOnly(target, (name) => PROFILES.includes(name));
  for (const profile of PROFILES.map((name) => path.join(target, name))) {
    await keepOnly(profile, (name) => ['deps', 'build', '.fingerprint'].includes(name));
    // A build's files carry the hash that ends its fingerprint's name.
    const hashes = new Set<string>();
    for (const name of await namesIn(path.join(profile, '.fingerprint'))) {
      if (foreign.has(name.slice(0, name.lastIndexOf('-')))) hashes.add(hashIn(name));
    }
    for (const folder of ['.fingerprint', 'build', 'deps']) {
      await keepOnly(path.join(profile, folder), (name) => hashes.has(hashIn(name)));
    }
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
  async relocate(place): Promise<Record<string, string>> {
    const project = projectOf(place);
    if (project !== null) await keepOnlyForeignBuilds(path.join(place.to, project));
    if (!place.paths.some((file) => file.endsWith('Cargo.toml'))) return {};
    // A target folder shared with the workspace would serve the workspace's build.
    const target = path.join(place.to, project ?? place.folder, 'target');
    return { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target };
  },
};
