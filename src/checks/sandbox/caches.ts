import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { lstat, mkdir, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';

interface CacheAccess {
  overlaid: string[];
  writable: string[];
  env: Record<string, string>;
}

/**
 * Confined code may read the user's tool caches but must never change them, since unconfined builds trust them.
 * Cargo and Maven work from read-only caches. Go and npm need to write, so without an overlay they get their own.
 */
export async function cacheAccess(
  env: Record<string, string>,
  root: string,
  overlays: boolean,
): Promise<CacheAccess> {
  const home = env.HOME ?? '/nonexistent';
  const written = {
    GOCACHE: env.GOCACHE ?? path.join(env.XDG_CACHE_HOME ?? path.join(home, '.cache'), 'go-build'),
    npm_config_cache: env.npm_config_cache ?? path.join(home, '.npm'),
  };
  const others = [env.CARGO_HOME ?? path.join(home, '.cargo'), path.join(home, '.m2')];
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
