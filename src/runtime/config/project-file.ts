import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { pathMatcher } from '../../core/paths';
import type { Base, TreeId } from '../../core/snapshot';
import type { Trees, Workspace } from '../../ports/workspace';
import { decodeText } from '../../system/text';
import { parseJsonFile } from './json-file';
import type { Location } from './location';
import { layered, normalised, type Settings } from './settings';
import { projectFileSchema, withinLimits } from './task-file';

export const projectFileName = '.panda/config.json';

const workingFileSchema = z.object(projectFileSchema.pick({ excluded_paths: true, junit_xml: true }).shape);

/** The project's defaults as the `rules` snapshot has them, so that a change cannot choose its own judge. */
export async function readProject(
  workspace: Workspace,
  rules: Base,
  judged: TreeId,
  wallCeiling: number,
): Promise<{ settings: Settings; notes: string[] }> {
  const layers: Settings[] = [];
  const notes: string[] = [];
  // A folder's own file can add to what is kept from seats, but not take from it.
  const excluded = new Set<string>();
  for (const folder of foldersDownTo(workspace.folder)) {
    const location = { root: workspace.root, folder };
    const name = path.posix.join(folder, projectFileName);
    const [text, onDisk] = await Promise.all([workspace.read(rules.tree, name), workingCopy(location)]);
    const differs = text?.replaceAll('\r\n', '\n') !== onDisk?.replaceAll('\r\n', '\n');
    if (differs) {
      notes.push(
        text === null
          ? `${name} is not in ${rules.label}, so its defaults were not used. Commit it to put them in force.`
          : `${name} differs from ${rules.label}, whose version was used. Commit it to put the new one in force.`,
      );
      const wanted = workingSettings(onDisk, location).excluded_paths ?? [];
      for (const pattern of await harmlessExclusions(workspace, name, wanted, rules, judged))
        excluded.add(pattern);
    }
    if (text === null) continue;
    const shownAs = differs ? `${name} in ${rules.label}` : name;
    const layer = normalised(
      parseJsonFile(text, shownAs, withinLimits(projectFileSchema, wallCeiling)),
      location,
    );
    for (const pattern of layer.excluded_paths ?? []) excluded.add(pattern);
    layers.push(folder === workspace.folder ? layer : inheritable(layer));
  }
  return { settings: { ...layered(...layers), excluded_paths: [...excluded] }, notes };
}

/** What has been sent cannot be called back, so a newer exclusion holds unless a change uses it to hide itself. */
async function harmlessExclusions(
  trees: Trees,
  name: string,
  patterns: string[],
  rules: Base,
  judged: TreeId,
): Promise<string[]> {
  if (patterns.length === 0 || rules.empty) return patterns;
  const changed = (await trees.changes(rules.tree, judged)).map((change) => change.path);
  return changed.includes(name)
    ? patterns.filter((pattern) => !changed.some(pathMatcher([pattern])))
    : patterns;
}

export async function workingCopy({ root, folder }: Location): Promise<string | null> {
  const bytes = await readFile(path.join(root, folder, projectFileName)).catch(() => null);
  return (bytes && decodeText(bytes)?.text) ?? null;
}

/** The working copy is not in force, so its faults stop nothing. */
export function workingSettings(text: string | null, location: Location): Settings {
  try {
    const { excluded_paths, junit_xml } = parseJsonFile(text ?? '{}', projectFileName, workingFileSchema);
    return normalised({ excluded_paths, junit_xml }, location);
  } catch {
    return {};
  }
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
    static_commands: undefined,
    junit_xml: undefined,
    repair_steps: undefined,
    mutation_policy: { ...layer.mutation_policy, allowed_paths: undefined },
  };
}
