import path from 'node:path';

// A run's folder can be one that the user chose, so every name says whose it is.
export const journalFile = (directory: string): string => path.join(directory, 'journal.jsonl');
export const blobFolder = (directory: string): string => path.join(directory, 'journal.blobs');
export const lockFolder = (directory: string): string => path.join(directory, 'journal.lock');
export const labelFile = (directory: string): string => path.join(directory, 'journal.run');
export const earlierRunFolder = (directory: string, id: string): string =>
  path.join(directory, 'journal.earlier', id);
