import { mkdir, realpath, symlink } from 'node:fs/promises';
import path from 'node:path';
import { ifPresent, textOf } from '../../system/disk';
import { mapInBatches, pathInside, statOf } from '../../system/files';
import { toolchains } from '../../toolchains/all';
import { anyOf } from '../../toolchains/file-kinds';
import { relocateText, type Relocation } from '../../toolchains/relocation';

const rules = toolchains.flatMap(({ copy }) => copy ?? []);
export const MANIFEST = anyOf(...rules.map(({ manifests }) => manifests));
const MAX_MANIFESTS = 2000;

/**
 * Manifests may name folders beside the workspace (a path dependency, a parent project). Each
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
    named.push(...rules.flatMap((each) => each.impliedPaths?.(file, text) ?? []));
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
