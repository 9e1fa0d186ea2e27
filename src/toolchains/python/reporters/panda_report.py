"""How the Python reporters write their records."""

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
                value = os.pathsep.join(
                    part for part in value.split(os.pathsep) if not part.startswith(HOOKS)
                )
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
        self.write(
            type="test", file=file, name=name, status=status, failure=failure, message=message, line=line
        )

    def close(self, finished):
        if finished:
            self.write(type="end")
        self.file.close()
        os.environ.update(self.saved)
