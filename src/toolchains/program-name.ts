import { posix } from 'node:path';

/** `./tools/bin/run.exe` is `run`, and a version at the end of a name is dropped. */
export function programName(word: string): string {
  return posix
    .basename(word.replaceAll('\\', '/'))
    .replace(/\.(exe|cmd|bat)$/i, '')
    .replace(/^(python|pypy|py)[\d.]*$/, 'python');
}
