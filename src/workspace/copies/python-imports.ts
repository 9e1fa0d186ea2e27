import path from 'node:path';
import { replaceFile, textOf } from '../files';
import type { Relocation } from './clone';

/**
 * An environment outside the workspace (a shared venv, conda, Poetry's cache) cannot be cloned, and which one a
 * command will use cannot be known. So whichever interpreter starts turns its editable installs to the copy.
 */
const siteCustomize = ({ from, to }: Relocation): string => `import os, sys

def _relocate(workspace, copy):
    def inside(folder, path):
        folder, path = os.path.normcase(folder), os.path.normcase(path)
        return path == folder or path.startswith(folder + os.sep)

    prefixes = [os.path.realpath(p) for p in (sys.prefix, getattr(sys, "base_prefix", sys.prefix))]
    own = [copy] + [p for p in prefixes if inside(workspace, p) and p != workspace]

    def moved(path):
        if not isinstance(path, str) or not os.path.isabs(path):
            return path
        real = os.path.realpath(path)
        if not inside(workspace, real) or any(inside(folder, real) for folder in own):
            return path
        return copy + real[len(workspace):]

    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [p if p == here else moved(p) for p in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            tables = [getattr(module, table, {}) for table in ("MAPPING", "NAMESPACES")]
        elif name == "editables.redirector":
            tables = [getattr(module.RedirectingFinder, "_redirections", {})]
        else:
            continue
        for table in tables:
            for key, value in list(table.items()):
                table[key] = [moved(p) for p in value] if isinstance(value, list) else moved(value)

    # This module stands in front of any other of its name, which must still run.
    from importlib import machinery, util
    later = sys.path[sys.path.index(here) + 1:] if here in sys.path else []
    spec = machinery.PathFinder.find_spec("sitecustomize", [p for p in later if p != here])
    if spec and spec.loader:
        module = sys.modules["sitecustomize"] = util.module_from_spec(spec)
        spec.loader.exec_module(module)

_relocate(${JSON.stringify(from)}, ${JSON.stringify(to)})
`;

/** Returns the folder to put first on `PYTHONPATH`. */
export async function writeImportRedirect(slot: string, relocation: Relocation): Promise<string> {
  const file = path.join(slot, 'python', 'sitecustomize.py');
  const source = siteCustomize(relocation);
  if ((await textOf(file)) !== source) await replaceFile(file, source);
  return path.dirname(file);
}
