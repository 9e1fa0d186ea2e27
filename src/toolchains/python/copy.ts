import path from 'node:path';
import { textOf } from '../../system/disk';
import { replaceFile } from '../../system/files';
import type { Copy, CopyRules } from '../toolchain';
import { firstEnvironment, inFolder, managers, type Environment } from './environments';
import { extensionBuilds } from './extensions';
import relocate from './reporters/relocate.py?text';
import { isWindows } from '../../system/platform';

/** Older kernels cut a `#!` line off here. */
const MAX_SHEBANG = 127;

/** A `#!` line can hold no space and no long path, so such a Python script starts through the shell. */
function withUsableShebang(script: string, root: string): string {
  const [line = '', rest, options = ''] =
    (script.startsWith(`#!${root}`) && /^(\S*python[\d.]*)(.*)/.exec(script.slice(root.length + 2))) || [];
  if (rest === undefined || (!/\s/.test(root) && root.length + line.length + 2 <= MAX_SHEBANG)) return script;
  const body = script.slice(root.length + 2 + line.length);
  return `#!/bin/sh\n'''exec' "${root}${rest}"${options} "$0" "$@"\n' '''${body}`;
}

/** By the signal of a run, so that a manager is asked once in each. */
const asked = new WeakMap<AbortSignal, Promise<Environment | null>>();

/** Managers name an environment after the project's path, so in the copy they would make an empty second one. */
async function managerVariables(
  { from, folder, slot, signal }: Copy,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  const folders = [path.join(from, folder)];
  const outside = asked.get(signal) ?? firstEnvironment([inFolder, ...managers], folders, env);
  asked.set(signal, outside);
  const found = await outside;
  return {
    ...(found && !found.cloned && !env.VIRTUAL_ENV ? { VIRTUAL_ENV: found.prefix } : {}),
    // Hatch takes no environment but its own, so what it makes must at least go when the copy does.
    HATCH_DATA_DIR: path.join(slot, 'hatch'),
  };
}

export const copy: CopyRules = {
  installRecords:
    /\.(pth|egg-link)$|(^|\/)(__editable__[^/]*\.py|_[^/]*editable[^/]*\.py|direct_url\.json|pyvenv\.cfg)$/,
  mendRecord: withUsableShebang,
  manifests: /(^|\/)pyproject\.toml$/,

  async makers(site) {
    const { commands, scripts } = site;
    const python =
      commands
        .map((command) => /(?<=^|&& )[^&|;]*?\b(python[\d.]*|(?<!\S)py)(\.exe)?(?= )/.exec(command)?.[0])
        .find(Boolean) ?? (isWindows() ? 'python' : 'python3');
    return [
      ...scripts.filter((file) => file.endsWith('.py')).map((file) => `${python} ${file}`),
      ...(await extensionBuilds(python, site)),
    ];
  },

  // An environment outside the workspace (a shared venv, conda, Poetry's cache) cannot be cloned, and which one a
  // command will use cannot be known. So whichever interpreter starts turns its editable installs to the copy.
  async relocate(place, env) {
    const { from, to, slot, paths } = place;
    if (!paths.some((file) => file.endsWith('.py'))) return {};
    const file = path.join(slot, 'python', 'sitecustomize.py');
    const source = `${relocate}\n_relocate(${JSON.stringify(from)}, ${JSON.stringify(to)})\n`;
    if ((await textOf(file)) !== source) await replaceFile(file, source);
    return {
      ...(await managerVariables(place, env)),
      PYTHONPATH: [path.dirname(file), env.PYTHONPATH].filter(Boolean).join(path.delimiter),
      // Bytecode is trusted by a file's size and its time in seconds, so it must lie where cleaning reaches it.
      ...(env.PYTHONPYCACHEPREFIX ? { PYTHONPYCACHEPREFIX: '' } : {}),
    };
  },
};
