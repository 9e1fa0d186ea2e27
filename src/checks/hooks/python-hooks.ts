/** `panda_report.py`: how the Python hooks write their records (see reports/records.ts). */
export const pythonReportWriter = String.raw`
import json
import os
import time

HOOKS = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
with open(os.path.join(HOOKS, "settings.json"), encoding="utf-8") as source:
    SETTINGS = json.load(source)
VARIABLES = ("PANDA_CHECK_REPORTS", "PATH", "PYTHONPATH", *SETTINGS["options"])


def active():
    return os.environ.get("PANDA_CHECK_REPORTS") == SETTINGS["reports"]


class Report:
    """While it is open this process is the runner, and runners that its tests start report nothing."""

    def __init__(self, runner):
        self.saved = {name: os.environ[name] for name in VARIABLES if name in os.environ}
        for name, value in self.saved.items():
            if name in SETTINGS["options"]:
                value = value.replace(SETTINGS["options"][name], "").strip()
            else:
                value = os.pathsep.join(part for part in value.split(os.pathsep) if not part.startswith(HOOKS))
            if value and name != "PANDA_CHECK_REPORTS":
                os.environ[name] = value
            else:
                del os.environ[name]
        name = "%d-%d-%d.jsonl" % (time.time() * 1000, os.getpid(), id(self))
        self.file = open(os.path.join(SETTINGS["reports"], name), "ab", buffering=0)
        self.encode = json.JSONEncoder().encode
        self.write(type="start", runner=runner)

    def write(self, **record):
        self.file.write(self.encode(record).encode("ascii") + b"\n")

    def test(self, file, name, status, failure=None, message=None, line=None):
        message = message and message[-2000:]
        self.write(type="test", file=file, name=name, status=status, failure=failure, message=message, line=line)

    def close(self, finished):
        if finished:
            self.write(type="end")
        self.file.close()
        os.environ.update(self.saved)
`;

/** `panda_pytest.py`. Found through an entry point, so a command that replaces PYTHONPATH loses it but still runs. */
export const pytestPlugin = String.raw`
"""PYTEST_DONT_REWRITE"""
import os

import pytest

import panda_report

ASSERTIONS = ("assert ", "AssertionError", "Failed: ")


class Recorder:
    def __init__(self, config):
        self.report = panda_report.Report("pytest")
        self.config = config
        self.running = {}
        self.done = 0
        self.finished = False

    def locate(self, nodeid):
        file, _, name = nodeid.partition("::")
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        return os.path.join(str(root), file), name or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config):
        # Stopping early would make the remaining tests look as if they had vanished.
        config.option.continue_on_collection_errors = True
        config.option.maxfail = 0

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        only = panda_report.SETTINGS["only"]
        if only is not None:
            items[:] = [item for item in items if os.path.realpath(self.locate(item.nodeid)[0]) in only]
            self.report.write(type="narrowed")

    def pytest_collectreport(self, report):
        if report.failed:
            self.report.test(*self.locate(report.nodeid), "failed", "load", report.longreprtext)
        elif report.skipped:
            self.report.test(*self.locate(report.nodeid), "skipped")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report):
        test = self.running.setdefault(report.nodeid, {"status": "skipped"})
        if report.failed and test["status"] != "failed":
            crash = getattr(getattr(report.longrepr, "reprcrash", None), "message", None)
            asserted = report.when == "call" and (crash is None or crash.startswith(ASSERTIONS))
            failure = "assertion" if asserted else "error"
            test.update(status="failed", failure=failure, message=(crash or report.longreprtext)[:2000])
        elif report.when == "call" and test["status"] != "failed":
            test["status"] = "passed" if report.passed and not hasattr(report, "wasxfail") else "skipped"
        if report.when == "teardown":
            line = report.location[1]
            self.report.test(*self.locate(report.nodeid), line=None if line is None else line + 1, **test)
            del self.running[report.nodeid]
            self.done += 1

    def pytest_sessionfinish(self, session):
        self.finished = self.done >= session.testscollected or self.config.option.collectonly
        if panda_report.SETTINGS["only"] is not None and session.exitstatus == 5:
            session.exitstatus = 0


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    options = early_config.known_args_namespace
    if not panda_report.active() or getattr(options, "version", 0) or getattr(options, "help", False):
        yield
        return
    recorder = Recorder(early_config)
    early_config.pluginmanager.register(recorder, "panda-recorder")
    early_config.add_cleanup(lambda: recorder.report.close(recorder.finished))
    outcome = yield
    if outcome.excinfo:
        error = outcome.excinfo[1]
        recorder.report.test(str(getattr(error, "path", "")) or None, None, "failed", "load", str(error))
`;

/** `panda_unittest.py` records what any `TextTestRunner` runs, which covers Django's runner too. */
export const unittestHook = String.raw`
import os
import sys
import traceback

import panda_report

OUTCOMES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addSubTest": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def listen(result, report):
    failed = []

    def record(method, test, details):
        error = details[-1] if details else None
        test = getattr(test, "test_case", test)
        if (method == "addSubTest" and error is None) or (failed and failed[-1] is test):
            return
        module, name = type(test).__module__, test.id()
        unloaded = module == "unittest.loader"
        file = None
        if not module.startswith(("unittest.", "doctest")):
            file = getattr(sys.modules.get(module), "__file__", None)
            name = name[len(module) + 1 :] if name.startswith(module + ".") else name
        if OUTCOMES[method] != "failed":
            return report.test(file, name, OUTCOMES[method])
        failed[:] = [test]
        asserted = error and issubclass(error[0], AssertionError)
        message = "".join(traceback.format_exception_only(*error[:2])) if error else "Unexpected success"
        report.test(file, name, "failed", "load" if unloaded else "assertion" if asserted else "error", message)

    def wrap(method, original):
        def add(test, *details):
            record(method, test, details)
            return original(test, *details)

        return add

    for method in OUTCOMES:
        setattr(result, method, wrap(method, getattr(result, method)))
    return result


def narrow(unittest, tests, only):
    """A suite of another class, such as a parallel one, is left whole, as are modules that did not load."""
    if type(tests) is unittest.TestSuite:
        return unittest.TestSuite(narrow(unittest, test, only) for test in tests)
    module = type(tests).__module__
    file = getattr(sys.modules.get(module), "__file__", None)
    own = isinstance(tests, unittest.TestCase) and file and not module.startswith(("unittest.", "doctest"))
    return unittest.TestSuite() if own and os.path.realpath(file) not in only else tests


def attach(unittest):
    run, start = unittest.TextTestRunner.run, unittest.TestProgram.__init__
    waiting = []

    # Tests are imported before the runner starts, and an import can end the process.
    def start_program(self, *args, **options):
        if panda_report.active():
            waiting.append(panda_report.Report("unittest"))
        start(self, *args, **options)

    def run_tests(self, tests):
        if not waiting and not panda_report.active():
            return run(self, tests)
        report = waiting.pop() if waiting else panda_report.Report("unittest")
        make = self._makeResult
        self._makeResult = lambda: listen(make(), report)
        self.failfast = False
        if panda_report.SETTINGS["only"] is not None and type(tests) is unittest.TestSuite:
            tests = narrow(unittest, tests, panda_report.SETTINGS["only"])
            report.write(type="narrowed")
        result = run(self, tests)
        report.close(not result.shouldStop)
        return result

    unittest.TestProgram.__init__ = start_program
    unittest.TextTestRunner.run = run_tests
`;

/** `sitecustomize.py` waits for unittest to be imported, and hands over to the sitecustomize that it hides. */
export const siteCustomize = String.raw`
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


def hand_over():
    from importlib.machinery import PathFinder

    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["sitecustomize"])


if sys.version_info >= (3, 6):
    sys.meta_path.insert(0, UnittestWatcher())
    hand_over()
`;
