import { lstat, rm } from 'node:fs/promises';
import path from 'node:path';
import { pruneCache } from './cache';
import { ifPresent, namesIn } from '../system/disk';
import { renameFile, sizeOf } from '../system/files';
import { journalFile, lockFolder } from './layout';
import { takeLock } from '../system/lock';
import { listings, type Listing } from './runs';

const megabyte = 1024 * 1024;

/** For each workspace. */
const retention = {
  runs: { count: 100, bytes: 500 * megabyte },
  cache: { count: 2000, bytes: 200 * megabyte },
};

/** Long enough for a run that has just been created to record its first event. */
const graceMs = 60 * 60_000;
const doomedSuffix = '.pruned';

/**
 * Removes the oldest runs beyond the limits, except the newest, a live one and those that `keep` protects. Of a
 * run in an output folder, only the pointer goes.
 */
export async function pruneRuns(
  home: string,
  keep: (directory: string) => Promise<boolean>,
  limits = retention,
): Promise<void> {
  let count = 0;
  let bytes = 0;
  for (const listing of await listings(home)) {
    if (!listing.started) {
      if (Date.now() - listing.created > graceMs) await remove(listing, () => Promise.resolve(false));
      continue;
    }
    count += 1;
    bytes += listing.pointer ? 0 : await sizeOf(listing.entry);
    const over = count > limits.runs.count || (bytes > limits.runs.bytes && !listing.pointer);
    if (over && count > 1) await remove(listing, keep);
  }
  const runs = path.join(home, 'runs');
  for (const name of await namesIn(runs)) {
    if (name.endsWith(doomedSuffix)) await rm(path.join(runs, name), { recursive: true, force: true });
  }
  await pruneCache(home, limits.cache);
}

async function remove(
  { entry, directory, pointer }: Listing,
  keep: (directory: string) => Promise<boolean>,
): Promise<void> {
  if (directory === null) return rm(entry, { force: true });
  const lastWritten = async (): Promise<number | undefined> =>
    (await ifPresent(lstat(journalFile(directory))))?.size;
  // `keep` reads the run, and would take it for a live one if the lock were already held.
  const judged = await lastWritten();
  if (await keep(directory).catch(() => true)) return;
  const lock = await takeLock(lockFolder(directory), 'pruning').catch(() => null);
  if (!lock || 'holder' in lock) return;
  try {
    if ((await lastWritten()) !== judged) return;
    // Renamed first, so that a crash cannot leave half a run in the list.
    await (pointer ? rm(entry, { force: true }) : ifPresent(renameFile(entry, entry + doomedSuffix)));
  } finally {
    await lock.release();
  }
}
