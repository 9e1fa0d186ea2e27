"""Records which changed statements run, in the test runner and in every Python that the tests start.

A changed module is compiled with a marker before each such statement, so the project's own tracer is left
alone. Only what is not imported in the usual way, such as a script, is traced.
"""

import builtins
import io
import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader

# Taken now, because tests replace these with mocks.
OPEN, WRITE, CLOSE, READ, ENVIRON = os.open, os.write, os.close, io.FileIO, os.environ
HERE = os.path.dirname(os.path.abspath(__file__))
RECORDS = os.path.join(HERE, "records")
MARKER = "__panda_%s__" % HERE.encode("utf-8", "replace").hex()[-40:]
# These compile a function's own bytecode or source, and would not know the marker.
COMPILERS = (b"numba", b"torch.", b"triton", b"taichi")


def note(*fields):
    try:
        descriptor = OPEN(RECORDS, os.O_WRONLY | os.O_APPEND)
        WRITE(descriptor, ("\t".join(map(str, fields)) + "\n").encode("utf-8", "replace"))
        CLOSE(descriptor)
    except OSError:
        pass


def content(path):
    try:
        with READ(path) as file:
            return file.readall()
    except (OSError, ValueError):
        return None


class Seen(dict):
    """Each line is written as it is first reached, so a process that is killed loses nothing."""

    test = ENVIRON.get("PYTEST_CURRENT_TEST", "").partition("::")[0]

    def __missing__(self, key):
        self[key] = None
        note("ran", key, self.test)

    def enter(self, test):
        if test != self.test:
            self.test = test
            self.clear()


def with_markers(source, path, key, lines):
    import ast

    def marked(statements):
        for statement in statements:
            is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if statement.lineno in lines and not is_text:
                text = "try: %s['%s:%d']\nexcept NameError: pass" % (MARKER, key, statement.lineno)
                marker = ast.parse(text).body[0]
                # Nodes without a place, such as Load, are shared with every other tree in the process.
                for part in (each for each in ast.walk(marker) if hasattr(each, "lineno")):
                    part.lineno = part.end_lineno = statement.lineno
                    part.col_offset = part.end_col_offset = statement.col_offset
                yield marker
            yield statement

    tree = ast.parse(source, path)
    for node in list(ast.walk(tree)):
        for name in ("body", "orelse", "finalbody"):
            statements = getattr(node, name, None)
            if isinstance(statements, list):
                setattr(node, name, list(marked(statements)))
    return compile(tree, path, "exec", dont_inherit=True)


class Watcher:
    def __init__(self, files):
        self.files = files
        self.names = {os.path.basename(path) for path, _ in files}
        self.seen = Seen()
        self.marked = []
        self.traced = {}

    def key_of(self, path):
        """Content decides, so that an installed copy of a changed file counts as that file."""
        name = os.path.basename(path)
        source = content(path) if name in self.names else None
        return source and ",".join(
            str(index)
            for index, (own, _) in enumerate(self.files)
            if os.path.basename(own) == name and content(own) == source
        )

    def compile(self, path):
        key = self.key_of(path)
        source = key and content(path)
        if not source or any(name in source for name in COMPILERS):
            return None
        lines = {line for index in key.split(",") for line in self.files[int(index)][1]}
        self.marked.append(with_markers(source, path, key, lines))
        return self.marked[-1]

    def trace(self, frame, event, _):
        key = self.traced.get(frame.f_code.co_filename)
        if key and event == "line":
            self.seen["%s:%d" % (key, frame.f_lineno)]
        return self.trace if key else None

    def executes(self, code):
        key = None if any(code is own for own in self.marked) else self.key_of(code.co_filename)
        if not key:
            return
        self.traced[code.co_filename] = key
        if sys.gettrace() is None:
            import threading

            threading.settrace(self.trace)
            sys.settrace(self.trace)
        elif sys.gettrace() != self.trace:
            note("traced", key)

    def starts(self, program, arguments, environment):
        words = [os.fsdecode(word) for word in arguments] if isinstance(arguments, list) else [str(arguments)]
        search_path = (ENVIRON if environment is None else environment).get("PYTHONPATH", "")
        is_python = "python" in " ".join([str(program), *words]) or str(program).startswith(
            sys.prefix + os.sep
        )
        if is_python and (HERE not in str(search_path) or {"-I", "-E", "-S"} & set(words[1:3])):
            note("escaped")

    def audit(self, event, arguments):
        if event not in ("exec", "os.putenv", "subprocess.Popen", "sys.settrace"):
            return
        try:
            if event == "exec":
                self.executes(arguments[0])
            elif event == "subprocess.Popen":
                self.starts(arguments[0], arguments[1], arguments[3])
            elif event == "sys.settrace":
                if sys.gettrace() == self.trace:
                    note("traced", ",".join(self.traced.values()))
            elif os.fsdecode(arguments[0]) == "PYTEST_CURRENT_TEST":
                self.seen.enter(os.fsdecode(arguments[1]).partition("::")[0])
        except Exception:
            note("escaped")


def watch(files):
    sys.path[:] = [entry for entry in sys.path if entry != HERE]
    if sys.version_info >= (3, 8) and not hasattr(builtins, MARKER):
        watcher = Watcher(files)
        get_code = SourceFileLoader.get_code

        def get_marked_code(loader, name):
            try:
                code = type(loader) is SourceFileLoader and watcher.compile(loader.path)
            except Exception:
                code = None
            return code or get_code(loader, name)

        setattr(builtins, MARKER, watcher.seen)
        SourceFileLoader.get_code = get_marked_code
        sys.addaudithook(watcher.audit)
        ENVIRON["PYTHONPATH"] = os.pathsep.join(
            [
                HERE,
                *(part for part in ENVIRON.get("PYTHONPATH", "").split(os.pathsep) if part not in ("", HERE)),
            ]
        )
        note("started")
    # In a process that a test started, this is the sitecustomize, and stands in front of any other.
    spec = __name__ == "sitecustomize" and PathFinder.find_spec("sitecustomize", sys.path)
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["sitecustomize"])
