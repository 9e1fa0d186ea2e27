"""Found through an entry point, so a command that replaces PYTHONPATH loses this plugin but still runs.

PYTEST_DONT_REWRITE
"""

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
