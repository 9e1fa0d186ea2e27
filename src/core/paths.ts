import { posix } from 'node:path';
import picomatch from 'picomatch';

/** A pattern is a file, a folder (with or without its final slash) or a glob, from the repository's root. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const cleaned = patterns.map((pattern) => pattern.replace(/^(\.\/)+/, '').replace(/\/+$/, ''));
  if (cleaned.some((pattern) => pattern === '' || pattern === '.')) return () => true;
  const glob = picomatch(
    cleaned.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true, nonegate: true },
  );
  // Names such as `app/[id]/page.tsx` look like globs, so each pattern also stands for itself.
  const isOrHolds = (pattern: string, path: string): boolean =>
    path.startsWith(pattern) && (path.length === pattern.length || path[pattern.length] === '/');
  return (path) => cleaned.some((pattern) => isOrHolds(pattern, path)) || glob(path);
}

/** The place of the first path that is not before this one, in a sorted listing. */
export function placeIn(listing: readonly string[], path: string): number {
  let [low, high] = [0, listing.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((listing[middle] ?? '') < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function isListed(listing: readonly string[], path: string): boolean {
  return listing[placeIn(listing, path)] === path;
}

/** The files that lie directly in a folder ("" for the root). Subfolders are stepped over, not walked. */
export function filesIn(listing: readonly string[], folder: string): string[] {
  const prefix = folder && `${folder}/`;
  const files: string[] = [];
  for (let at = placeIn(listing, prefix); ;) {
    const path = listing[at];
    if (!path?.startsWith(prefix)) return files;
    const slash = path.indexOf('/', prefix.length);
    if (slash < 0) files.push(path);
    // "0" is the character after the slash.
    at = slash < 0 ? at + 1 : placeIn(listing, `${path.slice(0, slash)}0`);
  }
}

/** The folders that hold a file, nearest first, down to "" for the root. */
export function foldersUpFrom(path: string): string[] {
  const names = path.split('/');
  return names.map((_, index) => names.slice(0, names.length - 1 - index).join('/'));
}

/** The root is "", and no path ends in a slash. */
export function joinPath(folder: string, file: string): string {
  const joined = posix.join(folder, file.replaceAll('\\', '/')).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}
