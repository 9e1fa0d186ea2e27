import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { chmod, lstat, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { z } from 'zod';
import { ifPresent, namesIn } from './disk';
import { despiteScanners } from './platform';

export function statOf(file: string): Promise<Stats | null> {
  return ifPresent(lstat(file));
}

/** Null when the record is absent or damaged: everything kept this way can be worked out again. */
export async function readRecord<T>(file: string, schema: z.ZodType<T>): Promise<T | null> {
  try {
    return schema.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch {
    return null;
  }
}

/** Atomic but not synced, for files that can be worked out again. */
export async function replaceFile(file: string, content: string | Uint8Array): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  const temporary = path.join(path.dirname(file), `tmp_${randomUUID()}`);
  try {
    await writeFile(temporary, content);
    await renameFile(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

export function renameFile(from: string, to: string): Promise<void> {
  return despiteScanners(() => rename(from, to));
}

/** Of a file, or of all that a folder holds. Links are not followed. */
export async function sizeOf(target: string): Promise<number> {
  const stats = await statOf(target);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  const sizes = await mapInBatches(await namesIn(target), (name) => sizeOf(path.join(target, name)), 16);
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** Also removes folders that a test left read-only. Never follows a link. */
export async function removeAll(target: string): Promise<void> {
  const remove = (): Promise<unknown> =>
    ifPresent(rm(target, { recursive: true, force: true, maxRetries: 2 }));
  try {
    await remove();
  } catch {
    await makeWritable(target);
    await remove();
  }
}

async function makeWritable(target: string): Promise<void> {
  if (!(await statOf(target))?.isDirectory()) return;
  await chmod(target, 0o700);
  for (const name of await namesIn(target)) await makeWritable(path.join(target, name));
}

/** The forward-slash path of `target` inside `folder` ("" for the folder itself), or null if it lies outside. */
export function pathInside(folder: string, target: string): string | null {
  const relative = path.relative(folder, target);
  const outside = relative === '..' || relative.startsWith(`..${path.sep}`) || path.isAbsolute(relative);
  return outside ? null : relative.split(path.sep).join('/');
}

/** "a/b/c" has "a" and "a/b". */
export function ancestorsOf(file: string): string[] {
  const parts = file.split('/');
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('/'));
}

/** Maps a batch at a time, which bounds open files and memory and lets the editor's event loop turn. */
export async function mapInBatches<T, R>(
  items: readonly T[],
  work: (item: T) => R | Promise<R>,
  size = 64,
): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += size) {
    if (start > 0) await setImmediate();
    // Nothing may still be writing when a failure reaches the caller.
    const batch = await Promise.allSettled(items.slice(start, start + size).map(async (item) => work(item)));
    for (const outcome of batch) {
      if (outcome.status === 'rejected') throw outcome.reason;
      results.push(outcome.value);
    }
  }
  return results;
}
