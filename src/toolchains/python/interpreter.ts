import { existsSync } from 'node:fs';
import path from 'node:path';
import { joinPath } from '../../core/paths';
import { findExecutable } from '../../system/executables';
import { pathWord } from '../quote';
import type { Site } from '../site';
import { bound, firstEnvironment, hasModule, interpreterIn, spare, type Environment } from './environments';
import { isWindows } from '../../system/platform';

const windows = isWindows();
const onPath = windows ? 'python' : 'python3';

/** How a command starts the Python that the developer tests with: for choice, one that has the module. */
export async function interpreter(site: Site, module: string | null): Promise<string> {
  const { root, upwards, env } = site;
  const folders = upwards.map((folder) => path.join(root, folder));
  const lacking: Environment[] = [];
  async function willDo(environment: Environment): Promise<boolean> {
    lacking.push(environment);
    return module === null || hasModule(environment, module);
  }

  const own = await firstEnvironment(bound, folders, env, willDo);
  if (own) return start(own, site);
  // Conda's base environment is active in every shell, whatever the project.
  const active = env.VIRTUAL_ENV ?? (env.CONDA_DEFAULT_ENV === 'base' ? undefined : env.CONDA_PREFIX);
  if (active && (module === null || (await hasModule({ prefix: active }, module)))) return onPath;
  const other =
    (await firstEnvironment(spare, folders, env, willDo)) ?? lacking.find(({ frozen }) => !frozen);
  return other ? start(other, site) : withoutEnvironment(site);
}

function start({ prefix, cloned, frozen }: Environment, { root, folder, files }: Site): string {
  const python = interpreterIn(prefix) ?? onPath;
  const word = pathWord(cloned ? path.relative(path.join(root, folder), python) : python);
  if (!frozen) return word;
  // The source must come before the installed copy of it, also in a process that a test starts elsewhere.
  const source = files.some((file) => /^src\/.*\.py$/.test(file)) ? '/src' : '';
  return windows
    ? `set "PYTHONPATH=%CD%${source};%PYTHONPATH%" && ${word}`
    : `PYTHONPATH="$PWD${source}" ${word}`;
}

async function withoutEnvironment({ root, folder, upwards, project, env }: Site): Promise<string> {
  const isInstalled = async (name: string): Promise<boolean> =>
    (await findExecutable(name, env)).path !== null;
  if (existsSync(path.join(root, folder, '__pypackages__')) && (await isInstalled('pdm')))
    return 'pdm run python';
  const locked = upwards.some((each) => project.has(joinPath(each, 'uv.lock')));
  // uv makes this environment from its cache, and removes it again.
  return locked && (await isInstalled('uv')) ? 'uv run --isolated --frozen python' : systemPython(env);
}

/** Windows has a `python` that only opens its store, and the real one is often known only to the launcher. */
export async function systemPython(env: NodeJS.ProcessEnv, onWindows = windows): Promise<string> {
  if (!onWindows) return 'python3';
  const [python, launcher] = await Promise.all(['python', 'py'].map((name) => findExecutable(name, env)));
  const isReal = Boolean(python?.path) && !python?.path?.includes('WindowsApps');
  return isReal || !launcher?.path ? 'python' : 'py';
}
