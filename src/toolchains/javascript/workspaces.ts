import { joinPath } from '../../core/paths';
import type { Site } from '../site';
import { parseManifest } from './package-scripts';

export type Manifest = Record<string, unknown>;

export interface Member {
  folder: string;
  manifest: Manifest;
}

/** The nearest npm, pnpm or Yarn workspace that holds the site, with every package under it. */
export async function workspaceOf({
  project,
  upwards,
}: Site): Promise<{ folder: string; members: Member[] } | null> {
  for (const folder of upwards) {
    const own = joinPath(folder, 'package.json');
    const { workspaces } = parseManifest(await project.read(own));
    if (workspaces === undefined && !project.has(joinPath(folder, 'pnpm-workspace.yaml'))) continue;
    const members: Member[] = [];
    for (const file of await project.manifests('package.json')) {
      if (file === own || !(folder === '' || file.startsWith(`${folder}/`))) continue;
      members.push({ folder: joinPath(file, '..'), manifest: parseManifest(await project.read(file)) });
    }
    return { folder, members };
  }
  return null;
}
