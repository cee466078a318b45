"""The command line, without the cost of starting Python: one process imports dshkeep, and forks for each command."""

import gc
import importlib
import json
import os
import pkgutil
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Result:
    returncode: int
    stdout: str
    stderr: str

    @cached_property
    def document(self):
        return json.loads(self.stdout)


@contextmanager
def command_line():
    """Yields `run`, for the dshkeep in $DSHKEEP_SOURCE, or else the installed one."""
    source = {"PYTHONPATH": os.environ["DSHKEEP_SOURCE"]} if "DSHKEEP_SOURCE" in os.environ else {}
    env = os.environ | source | {"LANGUAGE": "en", "LC_ALL": "C.UTF-8"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", __file__], env=env, text=True, **pipes) as server:

        def run(arguments, environment, typed="", cwd=".", now=None):
            """`environment` is all that the command gets. `now` stops its clock and sorts its listings."""
            job = {"arguments": arguments, "environment": environment, "cwd": os.path.abspath(cwd), "now": now}
            print(json.dumps([job, typed]), file=server.stdin, flush=True)
            return Result(*json.loads(server.stdout.readline()))

        yield run


def _serve():
    package = importlib.import_module("dshkeep")
    assert package.__file__.startswith(os.path.abspath(os.environ.get("DSHKEEP_SOURCE", "/")))
    for module in pkgutil.walk_packages(package.__path__, "dshkeep."):
        if not module.name.endswith("__main__"):
            with suppress(ImportError):  # Some are for another platform.
                importlib.import_module(module.name)
    gc.freeze()
    for line in sys.stdin:
        job, typed = json.loads(line)
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            os.pwrite(given.fileno(), typed.encode(), 0)
            if not (child := os.fork()):
                _become_the_command((given, out, err), **job)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            written = [os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0).decode() for file in (out, err)]
        print(json.dumps([status, *written]), flush=True)


def _become_the_command(streams, arguments, environment, cwd, now):
    status = 70
    try:
        for number, file in enumerate(streams):
            os.dup2(file.fileno(), number)
        sys.stdin, sys.argv = os.fdopen(0), ["dshkeep", *arguments]
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(cwd)
        time.tzset()
        tempfile.tempdir = None  # It remembers the parent's.
        os.fsync = lambda _: None  # No power is cut here, and waiting for the disk would take most of the time.
        if now is not None:
            time.time, time.time_ns = lambda: now, lambda: now * 10**9
            os.scandir, os.listdir = _SortedScan, lambda path=".", listdir=os.listdir: sorted(listdir(path))
        sys.modules["dshkeep.cli.main"].run()
    except SystemExit as ending:
        status = ending.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


class _SortedScan:
    """`os.scandir` by name. Some plans list things in the file system's order, which differs between machines."""

    def __init__(self, path=".", scan=os.scandir):
        self._entries = iter(sorted(scan(path), key=lambda entry: entry.name))

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._entries)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


if __name__ == "__main__":
    _serve()
