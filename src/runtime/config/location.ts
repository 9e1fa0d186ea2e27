import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { slashed } from '../../core/contract/edit';
import { isAbsolute, leavesRoot, literal } from '../../core/contract/scope';
import { errorCode, InputError, messageOf } from '../../core/errors';

/** The repository's canonical root, and the workspace's folder inside it. */
export interface Location {
  root: string;
  folder: string;
}

/** Users write paths from their folder, and a contract holds them from the root. One that is outside stays so. */
export function fromRoot({ root, folder }: Location, given: string, base = folder): string {
  const pattern = slashed(given);
  if (!isAbsolute(pattern)) return path.posix.join(base, pattern);
  const inside = path.isAbsolute(pattern) ? insideRoot(root, pattern) : null;
  if (inside === null) return pattern;
  return path.posix.join(inside, pattern.endsWith('/') ? '/' : '').replace(/^\/$/, '.');
}

export function patternFromRoot(location: Location, given: string): string {
  return fromRoot(location, given, /[*?{]/.test(given) ? literal(location.folder) : location.folder);
}

/** Null for a file that is elsewhere. It need not exist yet, and may be reached through a link. */
export function insideRoot(root: string, file: string): string | null {
  const relative = path
    .relative(root, canonical(path.resolve(file)))
    .split(path.sep)
    .join('/');
  return leavesRoot(relative) ? null : relative;
}

function canonical(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(canonical(parent), path.basename(file));
  }
}

/** `what` names the file for people: "task file". */
export async function readInput(file: string, what: string): Promise<Buffer> {
  try {
    return await readFile(file);
  } catch (error) {
    const causes: Partial<Record<string, string>> = { ENOENT: 'does not exist', EISDIR: 'is a folder' };
    const cause = causes[errorCode(error) ?? ''] ?? `cannot be read (${messageOf(error)})`;
    throw new InputError('bad_file', `The ${what} ${file} ${cause}. Check its path.`);
  }
}
