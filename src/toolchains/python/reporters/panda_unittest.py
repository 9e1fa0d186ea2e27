"""Records what any TextTestRunner runs, which covers Django's runner too."""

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


def id_of(test):
    """A test's own data may be named `id`, and hide the method."""
    methods = (vars(base).get("id") for base in type(test).__mro__)
    return next(method for method in methods if callable(method))(test)


def listen(result, report):
    failed = []

    def record(method, test, details):
        error = details[-1] if details else None
        test = test.test_case if type(test).__name__ == "_SubTest" else test
        if (method == "addSubTest" and error is None) or (failed and failed[-1] is test):
            return
        module, name = type(test).__module__, id_of(test)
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
        report.test(
            file, name, "failed", "load" if unloaded else "assertion" if asserted else "error", message
        )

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
