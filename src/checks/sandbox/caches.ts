import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { lstat, mkdir, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { toolchains } from '../../toolchains/all';

interface CacheAccess {
  overlaid: string[];
  writable: string[];
  env: Record<string, string>;
}

/**
 * Confined code may read the user's tool caches but must never change them, since unconfined builds trust them.
 * Some tools work from read-only caches. Those that need to write get their own, where there is no overlay.
 */
export async function cacheAccess(
  env: Record<string, string>,
  root: string,
  overlays: boolean,
): Promise<CacheAccess> {
  const home = env.HOME ?? '/nonexistent';
  const caches = toolchains.flatMap(({ variables }) => variables?.caches?.(env, home) ?? []);
  const written = Object.fromEntries(caches.flatMap((each) => Object.entries(each.written ?? {})));
  const others = caches.flatMap(({ read = [] }) => read);
  const canOverlay = (folder: string): boolean => overlays && existsSync(folder);
  const own = await privateCache(root);
  return {
    overlaid: [...Object.values(written), ...others].filter(canOverlay).map((folder) => realpathSync(folder)),
    writable: own === null ? [] : [own],
    env: Object.fromEntries(
      Object.entries(written).flatMap(([name, folder]) =>
        canOverlay(folder) || own === null ? [] : [[name, path.join(own, name)]],
      ),
    ),
  };
}

/** Kept between runs of one copy. Null if someone else got to the name first. */
async function privateCache(root: string): Promise<string | null> {
  const folder = await privateCachePath(root);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const status = await lstat(folder);
  return status.isDirectory() && status.uid === process.getuid?.() ? folder : null;
}

async function privateCachePath(root: string): Promise<string> {
  const name = `panda-cache-${createHash('sha256').update(root).digest('hex').slice(0, 16)}`;
  return path.join(await realpath(tmpdir()), name);
}

/** For a copy that will not be used again. */
export async function dropPrivateCache(root: string): Promise<void> {
  await rm(await privateCachePath(await realpath(root)), { recursive: true, force: true });
}
