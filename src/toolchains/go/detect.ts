import { posix } from 'node:path';
import { joinPath } from '../../core/paths';
import { pathWord } from '../quote';
import type { Site } from '../site';
import type { Detected } from '../toolchain';
import { withVariable } from '../../system/shell-words';

/** The folders of the modules that the nearest `go.work` uses. Null outside a workspace. */
async function workspaceModules({ project, upwards }: Site): Promise<string[] | null> {
  const folder = upwards.find((each) => project.has(joinPath(each, 'go.work')));
  if (folder === undefined) return null;
  const text = ((await project.read(joinPath(folder, 'go.work'))) ?? '').replace(/\/\/.*/g, '');
  return [...text.matchAll(/^\s*use\s*(?:\(([^)]*)\)|(.+))/gm)]
    .flatMap(([, block, line = '']) => (block ?? line).split('\n'))
    .map((entry) => entry.trim().replace(/^"|"$/g, ''))
    .filter(Boolean)
    .map((entry) => joinPath(folder, entry));
}

export async function detect(site: Site): Promise<Detected> {
  const { files, folder, upwards, project } = site;
  if (!files.some((file) => file.endsWith('.go'))) return {};
  const used = await workspaceModules(site);
  // `./...` stops at the edge of a module, so each that lies below is named.
  const below = (used ?? [])
    .map((module) => posix.relative(`/${folder}`, `/${module}`))
    .filter((module) => module !== '' && files.includes(`${module}/go.mod`));
  const own = upwards.find((each) => project.has(joinPath(each, 'go.mod')));
  const isUsed = own !== undefined && (used?.includes(own) ?? true);
  const patterns = [...(isUsed ? ['./...'] : []), ...below.map((module) => `./${module}/...`)];
  const word = (pattern: string): string => (/^[\w./-]+$/.test(pattern) ? pattern : pathWord(pattern));
  if (patterns.length > 0) return { commands: [`go test ${patterns.map(word).join(' ')}`] };
  // Go refuses to work in a module that the workspace around it does not use.
  return own === undefined ? {} : { commands: [withVariable('GOWORK', 'off', 'go test ./...')] };
}

export const standsApart = async (site: Site): Promise<boolean> =>
  !(await workspaceModules(site))?.includes(site.folder);
