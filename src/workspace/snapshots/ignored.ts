import path from 'node:path';
import { glob } from 'tinyglobby';
import type { DiskFile } from '../../ports/workspace';
import { mapInBatches, statOf } from '../../system/files';
import { joinRecords, splitRecords } from '../git/command';
import type { Store } from '../git/store';
import { generatedFinder } from './generated';

/** What editors and agents leave about. A log is not among these, since a test's sample can be one. */
const INERT = /^\.(idea|vscode|vs|claude|cursor|history)\/|(^|\/)Thumbs\.db$|\.(sw[op]|iml)$|~$/;

/** Of the paths outside the snapshot, those that are no dependency and no cache. Folders end in a slash. */
export function looseAmong(root: string, outside: string[]): string[] {
  const findGenerated = generatedFinder(root);
  return outside.filter((entry) => !findGenerated(entry) && !INERT.test(entry));
}

/** The files that the entries are or hold. */
export async function filesOnDisk(root: string, entries: string[]): Promise<DiskFile[]> {
  const findGenerated = generatedFinder(root);
  const options = { dot: true, followSymbolicLinks: false, ignore: ['**/.git'] };
  const listed = await mapInBatches(entries, async (entry) =>
    entry.endsWith('/')
      ? (await glob('**', { ...options, cwd: path.join(root, entry) })).map((name) => entry + name).sort()
      : [entry],
  );
  const found = await mapInBatches(listed.flat(), async (file) => {
    const stats = findGenerated(file) ? null : await statOf(path.join(root, file));
    return stats ? [{ path: file, size: stats.size, modified: stats.mtimeMs }] : [];
  });
  return found.flat();
}

/** Each as `"lib/" at .gitignore:4`, or null for a file that no rule ignores. */
export async function ignoreRules(store: Store, files: string[]): Promise<(string | null)[]> {
  const input = joinRecords(files.map((file) => `./${file}`));
  const args = ['check-ignore', '--no-index', '--verbose', '--non-matching', '-z', '--stdin'];
  const records = splitRecords(await store.git.bytes(args, { input, allow: [1] }));
  return files.map((_, at) => {
    const [source = '', line = '', pattern = ''] = records.slice(4 * at);
    const shown = path.isAbsolute(source) ? path.relative(store.root, source) : source;
    return source === '' || pattern.startsWith('!') ? null : `"${pattern}" at ${shown}:${line}`;
  });
}
