// Tests that fail on an import have said nothing about the code.
import { join, posix } from 'node:path';
import type { TestCase } from '../../core/gate/check-run';
import type { MissingPackage } from '../../core/gate/trace';
import { joinPath, placeIn } from '../../core/paths';
import type { Observed } from '../../ports/checks';
import { toolchains } from '../../toolchains/all';
import { describesProject } from '../../toolchains/files';
import type { TreeProject } from '../../toolchains/project';
import type { Change } from './change';
import { declaresDependencies } from './dependencies';

const mostPackages = 10;
const mostManifests = 50;

export async function findMissing(change: Change, { current, root }: Observed): Promise<MissingPackage[]> {
  const { folder, before, after } = change;
  const found: MissingPackage[] = [];
  for (const rules of toolchains.flatMap(({ missing }) => missing ?? [])) {
    const failing = new Map<string, TestCase[]>();
    for (const test of current) {
      const specifier =
        test.status === 'failed' &&
        test.failure !== 'assertion' &&
        rules.pattern.exec(test.message ?? '')?.[1];
      if (!specifier) continue;
      const name = rules.packageOf(specifier);
      // A part of the project itself that is absent is a fault of its code.
      const isOwn = holds(after, folder, name) ? name !== specifier : holds(before, folder, name);
      if (!isOwn) failing.set(name, [...(failing.get(name) ?? []), test]);
    }
    for (const [name, tests] of [...failing].slice(0, mostPackages)) {
      const place = await rules.installedIn?.(name, join(root, folder));
      found.push({
        name,
        tests: [...new Set(tests.map(({ id }) => id))],
        installed_in: place ? joinPath(folder, place) : null,
        declared_in: await manifestNaming(name, after),
      });
    }
  }
  return found;
}

function holds({ files }: TreeProject, folder: string, name: string): boolean {
  return ['', 'src', 'lib'].some((below) =>
    ['/', '.'].some((end) => {
      const start = posix.join(folder, below, name) + end;
      return files[placeIn(files, start)]?.startsWith(start);
    }),
  );
}

async function manifestNaming(name: string, project: TreeProject): Promise<string | null> {
  const manifests = project.files.filter((path) => describesProject(path) || declaresDependencies(path));
  for (const path of manifests.sort((one, other) => one.length - other.length).slice(0, mostManifests))
    if ((await project.read(path))?.toLowerCase().includes(name.toLowerCase())) return path;
  return null;
}
