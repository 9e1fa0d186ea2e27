import { foldersUpFrom, joinPath } from '../core/paths';
import type { TreeId } from '../core/snapshot';
import type { Trees } from '../ports/workspace';
import { toolchains } from '../toolchains/all';
import type { Site } from '../toolchains/site';
import type { Detected, Toolchain } from '../toolchains/toolchain';
import { projectInTree } from './commands/projects';
import { reachOf } from './commands/reach';

/** The commands that the manifests of a folder imply. */
export async function detectCommands(request: {
  trees: Trees;
  tree: TreeId;
  folder: string;
  root: string;
}): Promise<Required<Detected>> {
  const { trees, root, folder } = request;
  const project = await projectInTree(trees, request.tree);
  const prefix = folder === '' ? '' : `${folder}/`;
  const files = project.files.flatMap((file) => (file.startsWith(prefix) ? [file.slice(prefix.length)] : []));
  const hasManifest = ({ files: { manifests = [] } }: Toolchain): boolean =>
    manifests.some((name) => project.has(joinPath(folder, name)));
  const siteFor = (toolchain: Toolchain): Site => ({
    trees,
    project,
    root,
    folder,
    upwards: foldersUpFrom(prefix),
    files,
    read: async (name) => (await project.read(prefix + name)) ?? '',
    hasOtherManifest: toolchains.some((other) => other !== toolchain && hasManifest(other)),
    reach: (command) => reachOf([command], folder, project),
  });

  const found: Detected[] = [];
  for (const way of ['detect', 'detectOtherwise'] as const) {
    if (found.some(({ commands = [] }) => commands.length > 0)) break;
    for (const toolchain of toolchains) found.push((await toolchain[way]?.(siteFor(toolchain))) ?? {});
  }
  return {
    commands: found.flatMap(({ commands = [] }) => commands),
    build_commands: found.flatMap(({ build_commands = [] }) => build_commands),
    setup_commands: found.flatMap(({ setup_commands = [] }) => setup_commands),
  };
}
