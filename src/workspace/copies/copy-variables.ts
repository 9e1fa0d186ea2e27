import { existsSync } from 'node:fs';
import path from 'node:path';
import { textOf } from '../../system/disk';
import { pathInside, replaceFile } from '../files';
import type { Relocation } from './clone';
import { outerGoWork } from './neighbours';
import { writeImportRedirect } from './python-imports';

/** These decide what is imported, so they never keep a place in the workspace, even one that the copy lacks. */
const SOURCE_PATHS = /^(PYTHONPATH|NODE_PATH|GOWORK|CLASSPATH|RUBYLIB|PERL5LIB)$/;
const NOT_THE_PROJECTS = /^(HOME|USERPROFILE|OLDPWD|PWD|_|TMPDIR|TEMP|TMP|(GIT|PANDA|XDG)_.*)$/;

interface Copy {
  slot: string;
  /** Where commands run, relative to the root. */
  folder: string;
  paths: readonly string[];
  /** The folder of the Cargo project whose `target` is kept. */
  cargo: string | null;
}

/** The variables that make tools and imports resolve inside the copy. */
export async function copyVariables(
  inherited: NodeJS.ProcessEnv,
  { slot, folder, paths, cargo }: Copy,
  relocation: Relocation,
): Promise<Record<string, string>> {
  const { from, to } = relocation;
  const env: Record<string, string> = {
    PWD: path.join(to, folder),
    GIT_CEILING_DIRECTORIES: path.dirname(to),
  };
  for (const [name, value = ''] of Object.entries(inherited)) {
    if (NOT_THE_PROJECTS.test(name)) continue;
    const places = value.split(path.delimiter).map((place) => {
      const inside = path.isAbsolute(place) ? pathInside(from, place) : null;
      const moved = inside === null ? place : path.join(to, inside);
      return SOURCE_PATHS.test(name) || (inside !== null && existsSync(moved)) ? moved : place;
    });
    if (places.join(path.delimiter) !== value) env[name] = places.join(path.delimiter);
  }

  if (paths.some((file) => file.endsWith('.py'))) {
    const places = [await writeImportRedirect(slot, relocation), env.PYTHONPATH ?? inherited.PYTHONPATH];
    env.PYTHONPATH = places.filter(Boolean).join(path.delimiter);
    // Bytecode is trusted by a file's size and its time in seconds, so it must lie where cleaning reaches it.
    if (inherited.PYTHONPYCACHEPREFIX) env.PYTHONPYCACHEPREFIX = '';
  }
  // A target folder shared with the workspace would serve the workspace's build.
  if (cargo !== null || paths.some((file) => file.endsWith('Cargo.toml'))) {
    env.CARGO_TARGET_DIR = path.join(to, cargo ?? folder, 'target');
    env.CARGO_BUILD_BUILD_DIR = env.CARGO_TARGET_DIR;
  }
  const goWork =
    paths.some((file) => file.endsWith('go.mod')) && (await outerGoWork(inherited.GOWORK, relocation));
  if (goWork) {
    env.GOWORK = path.join(slot, 'go', 'go.work');
    if ((await textOf(env.GOWORK)) !== goWork) await replaceFile(env.GOWORK, goWork);
  }
  return env;
}
