import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { isListed } from '../../core/paths';
import type { TreeId } from '../../core/snapshot';
import type { Trees } from '../../ports/workspace';
import { insideInstalled } from '../../toolchains/files';
import type { Project, TreeProject } from '../../toolchains/project';
import { outlineOf } from '../../toolchains/source';
import type { Outline } from '../../toolchains/syntax';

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
    manifests: (name) =>
      glob(`**/${name}`, {
        cwd: root,
        deep: 4,
        ignore: insideInstalled,
        followSymbolicLinks: false,
      }),
  };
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
    manifests: (name) =>
      Promise.resolve(files.filter((file) => (file === name || file.endsWith(`/${name}`)) && wanted(file))),
  };
}

const outlines = new WeakMap<TreeProject, Map<string, Promise<Outline | null>>>();

/** Parses each file once. Null for one that is absent, or that no parser reads. */
export function outlineIn(project: TreeProject, path: string): Promise<Outline | null> {
  const known = outlines.get(project) ?? new Map<string, Promise<Outline | null>>();
  const outline =
    known.get(path) ?? project.read(path).then((text) => (text === null ? null : outlineOf(path, text)));
  outlines.set(project, known.set(path, outline));
  return outline;
}
