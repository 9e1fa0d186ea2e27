import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathInside } from '../../system/files';
import { toolchains } from '../../toolchains/all';
import type { Copy } from '../../toolchains/toolchain';

/** These decide what is imported, so they never keep a place in the workspace, even one that the copy lacks. */
const SOURCE_PATHS = new Set(toolchains.flatMap(({ variables }) => variables?.searchPaths ?? []));
const NOT_THE_PROJECTS = /^(HOME|USERPROFILE|OLDPWD|PWD|_|TMPDIR|TEMP|TMP|(GIT|PANDA|XDG)_.*)$/;

/** Has each toolchain make the copy run its own source, and returns the variables that this takes. */
export async function copyVariables(
  inherited: NodeJS.ProcessEnv,
  copy: Copy,
): Promise<Record<string, string>> {
  const { from, to, folder } = copy;
  const env: Record<string, string> = {
    PWD: path.join(to, folder),
    GIT_CEILING_DIRECTORIES: path.dirname(to),
  };
  for (const [name, value = ''] of Object.entries(inherited)) {
    if (NOT_THE_PROJECTS.test(name)) continue;
    const places = value.split(path.delimiter).map((place) => {
      const inside = path.isAbsolute(place) ? pathInside(from, place) : null;
      const moved = inside === null ? place : path.join(to, inside);
      return SOURCE_PATHS.has(name) || (inside !== null && existsSync(moved)) ? moved : place;
    });
    if (places.join(path.delimiter) !== value) env[name] = places.join(path.delimiter);
  }

  for (const toolchain of toolchains)
    Object.assign(env, await toolchain.copy?.relocate?.(copy, { ...inherited, ...env }));
  return env;
}
