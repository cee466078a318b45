"""The command line, without the cost of starting Python: one process imports dshkeep, and forks for each command."""

import importlib
import json
import os
import pkgutil
import subprocess
import sys
import tempfile
import traceback
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str

    @property
    def document(self):
        return json.loads(self.out)


@contextmanager
def command_line():
    """Yields `run(arguments, environment, typed)`, for the dshkeep in $DSHKEEP_SOURCE, or else the installed one."""
    env = os.environ | {"PYTHONPATH": os.environ.get("DSHKEEP_SOURCE", ""), "LANGUAGE": "en", "LC_ALL": "C.UTF-8"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", __file__], env=env, text=True, **pipes) as server:

        def run(arguments, environment, typed=""):
            print(json.dumps([arguments, environment, typed]), file=server.stdin, flush=True)
            return Result(*json.loads(server.stdout.readline()))

        yield run


def _serve():
    package = importlib.import_module("dshkeep")
    assert package.__file__.startswith(os.path.abspath(os.environ["PYTHONPATH"] or "/"))
    for module in pkgutil.walk_packages(package.__path__, "dshkeep."):
        if not any(word in module.name for word in ("__main__", "windows", "plainbytes")):
            importlib.import_module(module.name)
    for line in sys.stdin:
        arguments, environment, typed = json.loads(line)
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            os.pwrite(given.fileno(), typed.encode(), 0)
            if not (child := os.fork()):
                _become_the_command(arguments, environment, (given, out, err))
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            written = [os.pread(file.fileno(), 1 << 24, 0).decode() for file in (out, err)]
        print(json.dumps([status, *written]), flush=True)


def _become_the_command(arguments, environment, streams):
    status = 70
    try:
        for number, file in enumerate(streams):
            os.dup2(file.fileno(), number)
        sys.stdin = os.fdopen(0)
        os.environ.update(environment)
        os.chdir(environment["HOME"])
        tempfile.tempdir = None  # It remembers the parent's.
        status = sys.modules["dshkeep.cli.main"].main(arguments)
    except SystemExit as ending:
        status = ending.code
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status or 0)


if __name__ == "__main__":
    _serve()
