import path from 'node:path';
import { textOf } from '../../system/disk';
import { replaceFile } from '../../system/files';
import type { CopyRules } from '../toolchain';
import relocate from './reporters/relocate.py?text';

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

export const copy: CopyRules = {
  installRecords:
    /\.(pth|egg-link)$|(^|\/)(__editable__[^/]*\.py|_[^/]*editable[^/]*\.py|direct_url\.json|pyvenv\.cfg)$/,
  mendRecord: withUsableShebang,
  manifests: /(^|\/)pyproject\.toml$/,

  // An environment outside the workspace (a shared venv, conda, Poetry's cache) cannot be cloned, and which one a
  // command will use cannot be known. So whichever interpreter starts turns its editable installs to the copy.
  async relocate({ from, to, slot, paths }, env) {
    if (!paths.some((file) => file.endsWith('.py'))) return {};
    const file = path.join(slot, 'python', 'sitecustomize.py');
    const source = `${relocate}\n_relocate(${JSON.stringify(from)}, ${JSON.stringify(to)})\n`;
    if ((await textOf(file)) !== source) await replaceFile(file, source);
    return {
      PYTHONPATH: [path.dirname(file), env.PYTHONPATH].filter(Boolean).join(path.delimiter),
      // Bytecode is trusted by a file's size and its time in seconds, so it must lie where cleaning reaches it.
      ...(env.PYTHONPYCACHEPREFIX ? { PYTHONPYCACHEPREFIX: '' } : {}),
    };
  },
};
