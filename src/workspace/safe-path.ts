import path from 'node:path';
import { ancestorsOf, statOf } from '../system/files';

/** Every spelling that some file system takes for `.git`: any case, trailing dots, a stream, the short name. */
function isGitFolder(name: string): boolean {
  return /^(\.git|git~\d)[. ]*(:.*)?$/i.test(
    name.replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, ''),
  );
}

/** Why a root-relative path may not be written, by its spelling alone; null if it may. */
export function pathFault(file: string): string | null {
  const names = file.split(/[\\/]/);
  if (file.startsWith('/') || file.startsWith('\\') || /^[a-z]:/i.test(file) || names.includes('..')) {
    return 'is outside the workspace';
  }
  if (names.some(isGitFolder)) return 'is inside .git';
  return file.includes('\0') || names.some((name) => name === '' || name === '.')
    ? 'is not a file name'
    : null;
}

/** Also refuses a path that passes through a link, wherever the link leads. */
export async function diskPathFault(root: string, file: string): Promise<string | null> {
  const fault = pathFault(file);
  if (fault !== null) return fault;
  for (const folder of ancestorsOf(file)) {
    const stats = await statOf(path.join(root, folder));
    if (!stats) break;
    if (stats.isSymbolicLink()) return `is behind the link ${folder}`;
  }
  return null;
}
