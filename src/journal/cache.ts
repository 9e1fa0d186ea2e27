import { readFile, rm, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../core/digest';
import type { Cache } from '../ports/journal';
import { ifPresent, makeFolder, namesIn, privateFile } from '../system/disk';
import { writeWhole } from '../system/write-whole';

/** A value that is missing, damaged or cannot be stored is a miss, which reads as `undefined`. */
export function createCache(home: string): Cache {
  const folder = path.join(home, 'cache');
  const fileOf = (key: string): string => path.join(folder, sha256(key));
  // Cached results count as evidence, so each is stored under a hash of itself and its key.
  const seal = (key: string, json: string): string => `${sha256(`${key}\n${json}`)}\n${json}`;
  return {
    async get(key) {
      const stored = await readFile(fileOf(key), 'utf8').catch(() => '');
      const json = stored.slice(stored.indexOf('\n') + 1);
      if (stored !== seal(key, json)) return undefined;
      await utimes(fileOf(key), new Date(), new Date()).catch(() => undefined);
      return JSON.parse(json) as unknown;
    },
    async put(key, value) {
      const stored = seal(key, JSON.stringify(value ?? null));
      await makeFolder(folder)
        .then(() => writeWhole(fileOf(key), stored, { mode: privateFile, fsync: false }))
        .catch(() => undefined);
    },
  };
}

/** For work outside any workspace. */
export const noCache: Cache = { get: () => Promise.resolve(undefined), put: () => Promise.resolve() };

/** Removes the values that were used longest ago. */
export async function pruneCache(home: string, limit: { bytes: number; count: number }): Promise<void> {
  const folder = path.join(home, 'cache');
  const files = await Promise.all(
    (await namesIn(folder)).map(async (name) => {
      const file = path.join(folder, name);
      const status = await ifPresent(stat(file));
      return status?.isFile() ? [{ file, size: status.size, used: status.mtimeMs }] : [];
    }),
  );
  let bytes = 0;
  for (const [index, { file, size }] of files
    .flat()
    .sort((a, b) => b.used - a.used)
    .entries()) {
    bytes += size;
    if (bytes > limit.bytes || index >= limit.count) await rm(file, { force: true });
  }
}
