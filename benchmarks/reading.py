"""`cat` on a log of 1 GB, which has neither a cache nor an entry in our index."""

from __future__ import annotations

import os
import pty
import subprocess
import time
from collections.abc import Iterator

from benchmarks.bench import Bench, require
from benchmarks.results import Result, memory, timing, within
from benchmarks.stores import cached, stores
from rig import keeper, longlog

_SCREEN = 50


def measure(bench: Bench) -> Iterator[Result]:
    huge = Bench(*cached(bench.site.root.parent, *stores(bench.seed)["1GB"]), bench.runs, bench.seed)
    huge.forget()
    yield within("cat, 1 GB: first screen, terminal", [_first_screen(huge) for _ in range(bench.runs)], 0.3)
    whole, last = huge.run("cat", longlog.SESSION), huge.run("cat", longlog.SESSION, "last")
    require(whole.output.endswith(last.output[last.output.index(b"## Turn") :]), "cat did not print the last turn")
    yield timing("cat, 1 GB: all", [whole.seconds])
    yield memory("cat, 1 GB: memory", whole.megabytes, 100)
    yield timing("cat, 1 GB: last turn", [last.seconds])


def _first_screen(bench: Bench) -> float:
    """From the start of the process until a pager has shown a screen of it, drawn."""
    screen, terminal = pty.openpty()
    environment = keeper.environment(bench.site) | {"PAGER": f"head -n {_SCREEN}", "TERM": "xterm"}
    start, shown = time.perf_counter(), b""
    with subprocess.Popen(keeper.command("cat", longlog.SESSION), env=environment, stdin=terminal, stdout=terminal):
        os.close(terminal)
        while shown.count(b"\n") < _SCREEN:
            shown += os.read(screen, 1 << 16)
        seconds = time.perf_counter() - start
    os.close(screen)
    require(b"Turn 1" in shown, "cat did not start with the first turn")
    return seconds
