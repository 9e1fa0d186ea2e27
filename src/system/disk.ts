import { mkdir, open, readdir, statfs, readFile } from 'node:fs/promises';
import { errorCode, InputError, messageOf } from '../core/errors';

/** Journals hold source code and prompts, so only their owner may read them. */
export const privateFile = 0o600;
export const privateFolder = 0o700;

export async function makeFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: privateFolder });
}

/** Null where the file or folder is not there. */
export async function ifPresent<T>(work: Promise<T>): Promise<T | null> {
  try {
    return await work;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return null;
    throw error;
  }
}

export async function namesIn(folder: string): Promise<string[]> {
  return ((await ifPresent(readdir(folder))) ?? []).sort();
}

/** A new file survives a power cut only once its folder is synced. Windows and some shares cannot do that. */
export async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r').catch(() => null);
  await handle?.sync().catch(() => undefined);
  await handle?.close();
}

/** Turns the failures that a user can mend into a message that says how. */
export function explained(error: unknown, folder: string): unknown {
  switch (errorCode(error)) {
    case 'ENOSPC':
    case 'EDQUOT':
    case 'EFBIG':
      return diskFull(folder);
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
    case 'ENOTDIR':
    case 'EEXIST':
      return notWritable(folder);
    default:
      return error;
  }
}

export function notWritable(folder: string): InputError {
  return new InputError(
    'not_writable',
    `Panda cannot write in ${folder}: it is read-only, or not yours. Make it a folder that you can write to, or choose another with PANDA_HOME or --output-dir.`,
  );
}

export async function writingIn<T>(folder: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw explained(error, folder);
  }
}

function diskFull(folder: string): InputError {
  return new InputError(
    'disk_full',
    `There is no room left to write in ${folder}. Free some disk space, then resume the run; what it has recorded is safe.`,
  );
}

const littleRoom = 64 * 2 ** 20;

/** Names a full disk as the cause of any failure of the work. Git gives no code, and not always the system's words. */
export async function mindingSpace<T>(folder: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const message = messageOf(error);
    const disk = /unable to (write|create)/.test(message) ? await statfs(folder).catch(() => null) : null;
    const isFull = disk !== null && disk.bavail * disk.bsize < littleRoom;
    throw isFull || /no space left|quota exceeded|out of diskspace/i.test(message) ? diskFull(folder) : error;
  }
}

export function textOf(file: string): Promise<string | null> {
  return ifPresent(readFile(file, 'utf8'));
}
