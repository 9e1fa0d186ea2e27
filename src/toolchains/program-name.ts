import { posix } from 'node:path';

/** `./tools/bin/run.exe` is `run`. */
export function programName(word: string): string {
  return posix.basename(word.replaceAll('\\', '/')).replace(/\.(exe|cmd|bat)$/i, '');
}
