import { existsSync } from 'node:fs';
import path from 'node:path';
import { ancestorsOf } from '../../system/files';
import { toolchains } from '../../toolchains/all';
import { anyOf } from '../../toolchains/file-kinds';
import { allNames, allPatterns, isInstalledName } from '../../toolchains/files';

/** Installed dependencies are cloned into check copies. Caches are left behind. */
interface Generated {
  path: string;
  kind: 'dependency' | 'cache';
}

const SAMPLES = /(^|\/)_*(fixtures?|testdata|tests?)_*\//;
const INSTALL_MARKS = allNames('installMarks');
const CACHE = anyOf(/^(\.panda-write-[\w.]+|\.DS_Store)$/, allPatterns('caches'));

/**
 * Finds the dependency folder or cache that holds a path which git does not track. A name that could also be
 * someone's source, such as `target` or `coverage`, counts only with the evidence beside or inside it.
 */
export function generatedFinder(root: string): (file: string) => Generated | null {
  const folders = new Map<string, Generated | null>();
  const has = (...parts: string[]): boolean => existsSync(path.join(root, ...parts));

  const byName = (file: string): Generated | null => {
    const name = path.posix.basename(file);
    // Among a test's samples, such a folder is written by hand unless an installer has left its mark.
    const isSample = (): boolean => SAMPLES.test(file) && !INSTALL_MARKS.some((mark) => has(file, mark));
    if (isInstalledName(name) && !isSample()) return { path: file, kind: 'dependency' };
    return CACHE.test(name) ? { path: file, kind: 'cache' } : null;
  };
  const byEvidence = (folder: string): Generated | null => {
    const kind = toolchains.map(({ files }) => files.generated?.(folder, has)).find(Boolean);
    return kind ? { path: folder, kind } : null;
  };

  // A folder is given with its final slash, as git lists it.
  return (file) => {
    for (const folder of ancestorsOf(file)) {
      if (!folders.has(folder)) folders.set(folder, byName(folder) ?? byEvidence(folder));
      const found = folders.get(folder);
      if (found) return found;
    }
    return file.endsWith('/') ? null : byName(file);
  };
}
