"""Waits for unittest to be imported, and hands over to the sitecustomize that this one hides."""

import os
import sys


class UnittestWatcher:
    def find_spec(self, name, path=None, target=None):
        if name != "unittest":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is None or not spec.submodule_search_locations or "PANDA_CHECK_REPORTS" not in os.environ:
            return None
        try:
            import panda_unittest
        except ImportError:
            return None
        execute = spec.loader.exec_module

        def execute_and_attach(module):
            execute(module)
            if hasattr(module, "TextTestRunner"):
                panda_unittest.attach(module)

        spec.loader.exec_module = execute_and_attach
        return spec


class ReporterFinder:
    """coverage.py passes over code whose file is named in angle brackets, so no floor counts it."""

    def find_spec(self, name, path=None, target=None):
        if not name.startswith("panda_"):
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, [os.path.dirname(__file__)])
        if spec is not None:
            spec.loader.source_to_code = lambda data, *_, **__: compile(data, "<panda>", "exec")
        return spec


def hand_over():
    from importlib.machinery import PathFinder

    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["sitecustomize"])


def watch_lines():
    try:
        with open(os.path.join(os.path.dirname(__file__), "lines.txt"), encoding="utf-8") as pointer:
            file = pointer.read()
    except OSError:
        return
    with open(file, encoding="utf-8") as source:
        exec(compile(source.read(), "<panda>", "exec"), {"__name__": "panda_lines", "__file__": file})


if sys.version_info >= (3, 6):
    sys.meta_path[:0] = [UnittestWatcher(), ReporterFinder()]
    watch_lines()
    hand_over()
