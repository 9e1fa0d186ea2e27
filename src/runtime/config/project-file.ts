import path from 'node:path';
import { InputError } from '../../core/errors';
import type { TreeId } from '../../core/snapshot';
import type { Trees } from '../../engine/ports/workspace';
import { parseJsonFile } from './json-file';
import type { Location } from './location';
import { layered, normalised, type Settings } from './settings';
import { projectFileSchema, withinLimits } from './task-file';

export const projectFileName = '.panda/config.json';

/** The project's defaults as the `rules` snapshot has them, so that a change cannot choose its own judge. */
export async function readProject(
  workspace: Trees & Location,
  rules: { tree: TreeId; label: string },
  current: TreeId,
  wallCeiling: number,
): Promise<{ settings: Settings; notes: string[] }> {
  const layers: Settings[] = [];
  const notes: string[] = [];
  for (const folder of foldersDownTo(workspace.folder)) {
    const name = path.posix.join(folder, projectFileName);
    const [text, now] = await Promise.all([workspace.read(rules.tree, name), workspace.read(current, name)]);
    const differs = text !== now;
    if (differs) {
      notes.push(
        text === null
          ? `${name} is not in ${rules.label}, so it was not used. Commit it to put it in force.`
          : `${name} differs from ${rules.label}, whose version was used. Commit it to put the new one in force.`,
      );
    }
    if (text === null) continue;
    const shownAs = differs ? `${name} in ${rules.label}` : name;
    const file = parseJsonFile(text, shownAs, withinLimits(projectFileSchema, wallCeiling));
    const layer = normalised(file, { root: workspace.root, folder });
    layers.push(folder === workspace.folder ? layer : inheritable(layer));
  }
  // A folder's own file can add to what is kept from seats, but not take from it.
  const excluded_paths = [...new Set(layers.flatMap((layer) => layer.excluded_paths ?? []))];
  const outside = excluded_paths.find((pattern) => pattern.startsWith('/'));
  if (outside !== undefined) {
    throw new InputError(
      'bad_file',
      `${projectFileName}: "${outside}" in excluded_paths matches nothing in the repository. Leave out its first slash.`,
    );
  }
  return { settings: { ...layered(...layers), excluded_paths }, notes };
}

function foldersDownTo(folder: string): string[] {
  const names = folder.split('/').filter((name) => name !== '');
  return ['', ...names.map((_, index) => names.slice(0, index + 1).join('/'))];
}

/** An outer folder's commands and scope are about that folder. */
function inheritable(layer: Settings): Settings {
  return {
    ...layer,
    verification_commands: undefined,
    setup_commands: undefined,
    build_commands: undefined,
    junit_xml: undefined,
    repair_steps: undefined,
    mutation_policy: { ...layer.mutation_policy, allowed_paths: undefined },
  };
}
