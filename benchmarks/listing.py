"""`ls --json`, with titles and sizes, beside DSH's own listing of headers."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from benchmarks.bench import Bench, require
from benchmarks.results import Result, faster, memory, timing
from rig import keeper, oracle


def measure(bench: Bench) -> Iterator[Result]:
    dsh = oracle.ask(bench.site.home, "list", repeat=1 + bench.runs)
    require(set(dsh.result) == {header["id"] for header in bench.truth}, "DSH does not list the generated sessions")
    warm = dsh.seconds[1:]
    yield timing("DSH's own listing, warm", warm)

    first, repeated = [], []
    for _ in range(bench.runs):
        bench.forget()
        first.append(_list(bench))
        repeated.append(_list(bench))
    yield faster("ls --json, first time", first, warm, 3)
    yield faster("ls --json, repeated", repeated, warm, 5)

    bench.forget()
    yield memory("ls --json, first time, peak memory", _peak_with_workers(bench), 150)
    yield memory("ls --json, repeated, peak memory", _peak_with_workers(bench), 150)


def _peak_with_workers(bench: Bench) -> float:
    """The most megabytes that the command and its workers hold at once. Sampling slows it, so it is not timed."""
    peak, env = 0, keeper.environment(bench.site)
    with psutil.Popen(keeper.command("ls", "--json"), env=env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
            time.sleep(0.001)
        require(process.wait() == 0, "ls failed")
    return peak / 1e6


def _list(bench: Bench) -> float:
    run = bench.run("ls", "--json")
    rows = {row["id"]: row for row in run.json()}
    require(rows.keys() == {header["id"] for header in bench.truth}, "ls does not list the generated sessions")
    require(all(row["title"] for row in rows.values()), "ls left out a title")
    require(all(rows[header["id"]]["bytes"] >= header["bytes"] for header in bench.truth), "ls got a size wrong")
    return run.seconds
