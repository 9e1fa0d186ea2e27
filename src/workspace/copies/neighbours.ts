import { mkdir, realpath, symlink } from 'node:fs/promises';
import path from 'node:path';
import { ifPresent, textOf } from '../../system/disk';
import { mapInBatches, pathInside, statOf } from '../files';
import { relocateText, type Relocation } from './clone';

export const MANIFEST =
  /(^|\/)(go\.mod|go\.work|Cargo\.toml|pom\.xml|package\.json|pyproject\.toml|[jt]sconfig\.json)$/;
const MAX_MANIFESTS = 2000;

/**
 * Manifests may name folders beside the workspace (`replace x => ../x`, a path dependency, a parent POM). Each
 * gets a link at the same place beside the copy, inside `fence`. Returns the manifests that name the workspace
 * itself by an absolute path, which cannot be mended without changing the tree.
 */
export async function linkNeighbours(
  manifests: string[],
  fence: string,
  relocation: Relocation,
): Promise<string[]> {
  const { from, to } = relocation;
  const leaks: string[] = [];
  const neighbours = new Set<string>();
  await mapInBatches(manifests.slice(0, MAX_MANIFESTS), async (file) => {
    const text = (await textOf(path.join(to, file))) ?? '';
    if (relocateText(text, relocation) !== text) leaks.push(file);
    const named = [...text.matchAll(/(?<=[\s"'>:=])\.\.(?:\/[^\s"'<>,)*]*)?(?=[\s"'<,)*]|$)/g)].map(
      ([each]) => each,
    );
    if (file.endsWith('pom.xml') && text.includes('<parent>')) named.push('../pom.xml');
    for (const each of named) {
      const target = path.resolve(from, path.dirname(file), each);
      if (pathInside(from, target) === null && pathInside(target, from) === null) neighbours.add(target);
    }
  });
  // Sorted, so that a folder is linked before anything inside it.
  for (const target of [...neighbours].sort()) {
    const link = path.resolve(to, path.relative(from, target));
    if (pathInside(fence, link) === null || (await statOf(link)) || !(await statOf(target))) continue;
    const above = await nearestFolder(path.dirname(link));
    if (pathInside(fence, above) === null) continue;
    await mkdir(path.dirname(link), { recursive: true });
    await symlink(target, link, 'junction');
  }
  return leaks;
}

async function nearestFolder(folder: string): Promise<string> {
  return (await ifPresent(realpath(folder))) ?? nearestFolder(path.dirname(folder));
}

/** The `go.work` above the workspace that go would use there, with its paths made to suit the copy. */
export async function outerGoWork(named: string | undefined, relocation: Relocation): Promise<string | null> {
  const { from, to } = relocation;
  const above = (folder: string): string[] =>
    path.dirname(folder) === folder
      ? []
      : [path.join(path.dirname(folder), 'go.work'), ...above(path.dirname(folder))];
  if (named === 'off' || (named ? pathInside(from, named) !== null : await statOf(path.join(to, 'go.work'))))
    return null;
  for (const file of named ? [named] : above(from)) {
    const text = await textOf(file);
    if (text === null) continue;
    return text.replace(
      /(?<=^\s*(?:use\s+)?|=>\s*)"?(\.\.?(?:\/[^\s"]*)?|\/[^/\s"][^\s"]*)"?/gm,
      (_, each: string) => {
        const target = path.resolve(path.dirname(file), each);
        const inside = pathInside(from, target);
        return JSON.stringify(inside === null ? target : path.join(to, inside));
      },
    );
  }
  return null;
}
