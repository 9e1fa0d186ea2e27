import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { isListed } from '../../core/paths';
import type { TreeId } from '../../core/snapshot';
import type { Trees } from '../../engine/ports/workspace';
import type { Project, TreeProject } from '../../toolchains/project';

const largestScript = 2 ** 20;

export function projectOnDisk(root: string): Project {
  return {
    async read(name) {
      try {
        const file = path.join(root, name);
        const status = await stat(file);
        return status.isFile() && status.size < largestScript ? await readFile(file, 'utf8') : null;
      } catch {
        return null;
      }
    },
    packages: () =>
      glob('**/package.json', {
        cwd: root,
        deep: 4,
        ignore: ['**/node_modules/**'],
        followSymbolicLinks: false,
      }),
  };
}

/** A project, seen from the folder that its commands run in. */
export interface Site {
  trees: Trees;
  project: TreeProject;
  root: string;
  folder: string;
  /** The folder and those above it, nearest first. */
  upwards: string[];
  /** The files under the folder, relative to it. */
  files: string[];
  read: (name: string) => Promise<string>;
}

/** Reads each file once, and asks git only for files that exist. */
export async function projectInTree(
  trees: Trees,
  tree: TreeId,
  wanted: (manifest: string) => boolean = () => true,
): Promise<TreeProject> {
  const files = await trees.list(tree);
  const texts = new Map<string, Promise<string | null>>();
  return {
    tree,
    files,
    has: (file) => isListed(files, file),
    read(name) {
      const text =
        texts.get(name) ?? (isListed(files, name) ? trees.read(tree, name) : Promise.resolve(null));
      texts.set(name, text);
      return text;
    },
    packages: () =>
      Promise.resolve(
        files.filter((file) => (file === 'package.json' || file.endsWith('/package.json')) && wanted(file)),
      ),
  };
}
