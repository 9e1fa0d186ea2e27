import { sha256 } from '../core/digest';
import type { WrittenFile } from '../core/run/events';
import type { Journal } from '../ports/journal';
import type { FileState } from '../ports/workspace';

type FileSide = WrittenFile['before'];

/** The raw bytes are on disk in the journal when this resolves. */
export async function saveSide(journal: Pick<Journal, 'putBlob'>, file: FileState | null): Promise<FileSide> {
  return file && { blob: await journal.putBlob(file.bytes), mode: file.mode, symlink: file.symlink };
}

export async function loadSide(journal: Pick<Journal, 'getBlob'>, side: FileSide): Promise<FileState | null> {
  return side && { bytes: await journal.getBlob(side.blob), mode: side.mode, symlink: side.symlink };
}

export function sideOf(file: FileState | null): FileSide {
  return file && { blob: sha256(file.bytes), mode: file.mode, symlink: file.symlink };
}

/** Editors and file systems differ in the modes that they give, so a mode counts only where it is the change. */
export function holdsSide(found: FileSide, file: WrittenFile, which: 'before' | 'after'): boolean {
  const side = file[which];
  if (!found || !side) return found === side;
  const modeOnly = file.before?.blob === file.after?.blob;
  return (
    found.blob === side.blob && found.symlink === side.symlink && (!modeOnly || found.mode === side.mode)
  );
}
