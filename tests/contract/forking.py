"""Runs commands without the cost of starting Python: this program imports dshkeep once, and forks for each line."""

import importlib
import json
import os
import pkgutil
import sys
import tempfile
import time
import traceback
from contextlib import suppress


def serve():
    from dshkeep.cli.main import main

    # Only for speed, so no module is named. Some are for another platform.
    for module in pkgutil.walk_packages(sys.modules["dshkeep"].__path__, "dshkeep."):
        if not module.name.endswith("__main__"):
            with suppress(ImportError):
                importlib.import_module(module.name)
    for line in sys.stdin:
        job = json.loads(line)
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            os.pwrite(given.fileno(), job.pop("typed").encode(), 0)
            if not (child := os.fork()):
                become(main, (given, out, err), **job)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            written = [os.pread(file.fileno(), 1 << 24, 0).decode() for file in (out, err)]
        print(json.dumps([status, *written]), flush=True)


class SortedScan:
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


def become(main, streams, arguments, now):
    status = 70
    try:
        for number, file in enumerate(streams):
            os.dup2(file.fileno(), number)
        sys.stdin = os.fdopen(0)
        os.chdir(os.environ["HOME"])
        os.fsync = lambda _: None  # No power is cut here, and waiting for the disk would take most of the time.
        time.time, time.time_ns = lambda: now, lambda: now * 10**9
        os.scandir, os.listdir = SortedScan, lambda path=".", listdir=os.listdir: sorted(listdir(path))
        status = main(arguments)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    serve()
