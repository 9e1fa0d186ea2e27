import { statSync } from 'node:fs';
import { glob } from 'tinyglobby';
import { insideInstalled } from '../../toolchains/files';

/**
 * Notes the files that match now, and returns a function that lists those written since.
 * Old reports are the user's files, so they are told apart and never deleted.
 */
export async function watchFiles(patterns: string[], folders: string[]): Promise<() => Promise<string[]>> {
  async function stamps(): Promise<Map<string, string>> {
    const options = { absolute: true, dot: true, followSymbolicLinks: false };
    const ignore = [...insideInstalled, '**/.git/**'];
    const found = await Promise.all(folders.map((cwd) => glob(patterns, { ...options, ignore, cwd })));
    return new Map(
      found.flat().map((file) => {
        const status = statSync(file, { bigint: true, throwIfNoEntry: false });
        return [file, [status?.mtimeNs, status?.size, status?.ino].join()];
      }),
    );
  }

  if (patterns.length === 0) return () => Promise.resolve([]);
  const before = await stamps();
  return async () =>
    [...(await stamps())].flatMap(([file, stamp]) => (before.get(file) === stamp ? [] : [file])).sort();
}
