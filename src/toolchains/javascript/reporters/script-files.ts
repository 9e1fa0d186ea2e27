import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export interface Settings {
  root: string;
  /** The changed files, by absolute path. */
  files: string[];
}

// Taken now, because tests replace it with a mock.
const { existsSync } = fs;

export const fileOf = (url: string): string =>
  path.normalize(url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, ''));

export const isOwn = ({ root }: Settings, file: string): boolean =>
  file.startsWith(root + path.sep) && !/[\\/]node_modules[\\/]/.test(file.slice(root.length));

/** A changed file, or one that may have been built from it. */
export function matters(settings: Settings, file: string): boolean {
  if (!isOwn(settings, file)) return false;
  const isBuilt = /[\\/](dist|build|out|\.\w+)[\\/]/.test(file.slice(settings.root.length));
  return settings.files.includes(file) || isBuilt || existsSync(`${file}.map`);
}
