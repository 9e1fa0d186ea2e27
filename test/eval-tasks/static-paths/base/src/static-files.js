import path from 'node:path';

/** The file that a URL's path names. `root` is absolute, with no final slash. */
export function fileFor(root, urlPath) {
  return path.posix.join(root, decodeURIComponent(urlPath));
}
