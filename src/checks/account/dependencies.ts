import type { Gap } from '../../core/gate/trace';
import { listed } from '../../core/wording';
import type { Observed } from '../../ports/checks';
import { toolchains } from '../../toolchains/all';
import type { Dependencies } from '../../toolchains/toolchain';
import { reachOf } from '../commands/reach';
import { classify } from '../split/classify';
import type { Change } from './change';

const systems = toolchains.flatMap(({ dependencies }) => dependencies ?? []);
const mostLookedUp = 200;

export const declaresDependencies = (path: string): boolean => systems.some((each) => each.declaredIn(path));

/** What the file now asks for and did not before. A file that cannot be read may ask for anything. */
async function newlyAsked(path: string, system: Dependencies, change: Change): Promise<[string, string][]> {
  const read = system.declaredIn(path);
  if (!read) return [];
  const [before, after] = [await change.before.read(path), await change.after.read(path)];
  if (before === null && after === null) return [['', '']];
  try {
    const [old, now] = [read(before ?? ''), read(after ?? '')];
    const [had, has] = [new Set(old.map(String)), new Set(now.map(String))];
    const dropped = old.some((each) => !has.has(String(each)));
    return [
      ...now.filter((each) => !had.has(String(each))),
      ...(dropped ? [['', ''] as [string, string]] : []),
    ];
  } catch {
    return [['', '']];
  }
}

/**
 * The copy clones what the workspace has installed. So unless the set-up installs each tree's own dependencies, the
 * base borrows the change's, or else the change has not been tested on those that it asks for.
 */
export async function compareDependencies(
  change: Change,
  { root, outside, place }: Observed,
): Promise<{ borrowed: string[]; gaps: Gap[] }> {
  const { rules, folder } = change;
  const lines = async (commands: string[]): Promise<string[]> =>
    (await reachOf(commands, folder, change.after)).invocations.map(({ words }) => words.join(' '));
  const manifests = change.changes.filter(
    ({ path }) => declaresDependencies(path) && classify(path, rules) !== 'support',
  );
  const borrowed: string[] = [];
  const outdated: string[] = [];

  for (const system of manifests.length > 0 ? systems : []) {
    const preparing = [...rules.setup_commands, ...rules.build_commands];
    const installs = [...preparing, ...(await lines(preparing))].some((line) => system.installer.test(line));
    for (const { path: manifest } of manifests) {
      const asked = await newlyAsked(manifest, system, change);
      if (asked.length > 0 && !installs) borrowed.push(manifest);
      if (installs && place === 'scratch') continue;
      for (const [name, wanted] of asked.slice(0, mostLookedUp)) {
        const version = await system.otherVersion?.(
          { name, wanted, manifest },
          { root, installed: outside.installed },
        );
        if (version) outdated.push(`${name} ${version} (${manifest} asks for ${wanted})`);
      }
    }
  }
  const message = `The tests ran on other dependencies than the change asks for: ${listed(outdated, 3)}. Install them, then check again.`;
  return {
    borrowed,
    gaps: outdated.length > 0 ? [{ keys: ['not_installed'], message, untested: true }] : [],
  };
}
