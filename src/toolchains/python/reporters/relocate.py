"""Turns editable installs from the workspace to its copy. Panda adds the call at the end."""

import os
import sys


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
        return copy + real[len(workspace) :]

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

    later = sys.path[sys.path.index(here) + 1 :] if here in sys.path else []
    spec = machinery.PathFinder.find_spec("sitecustomize", [p for p in later if p != here])
    if spec and spec.loader:
        module = sys.modules["sitecustomize"] = util.module_from_spec(spec)
        spec.loader.exec_module(module)
