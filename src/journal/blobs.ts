import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../core/digest';
import { InputError } from '../core/errors';
import { writeWhole } from '../system/write-whole';
import { ifPresent, makeFolder, privateFile, syncFolder } from '../system/disk';
import { blobFolder } from './layout';

export async function writeBlob(directory: string, content: string | Uint8Array): Promise<string> {
  const hash = sha256(content);
  const folder = blobFolder(directory);
  if ((await intactBlob(directory, hash)) === null) {
    await makeFolder(folder);
    await writeWhole(path.join(folder, hash), content, { mode: privateFile });
  }
  await syncFolder(folder);
  return hash;
}

export async function readBlob(directory: string, hash: string): Promise<Uint8Array> {
  const content = await intactBlob(directory, hash);
  if (content !== null) return content;
  throw new InputError(
    'damaged_journal',
    `The record ${hash.slice(0, 12)} is missing from ${blobFolder(directory)}, or has been changed. Restore the folder, or start a new run.`,
  );
}

/** Null unless the content still has its hash: undo writes these bytes back to the user's files. */
export async function intactBlob(directory: string, hash: string): Promise<Buffer | null> {
  if (!/^[0-9a-f]{64}$/.test(hash)) return null;
  const content = await ifPresent(readFile(path.join(blobFolder(directory), hash)));
  return content !== null && sha256(content) === hash ? content : null;
}
