"""`ls --json`, with titles and sizes, beside DSH's own listing of headers."""

from __future__ import annotations

import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import psutil

from benchmarks.bench import Bench, require
from benchmarks.results import Result, against_search, faster, memory, timing
from benchmarks.search import rare_search_seconds
from rig import keeper, oracle


def measure(bench: Bench) -> Iterator[Result]:
    warm = _dsh_warm(bench)
    yield timing("DSH's own listing, warm", warm)

    first, repeated = _first_and_repeated(bench)
    yield against_search("ls --json, first time", first, rare_search_seconds(bench), 1)
    yield faster("ls --json, repeated", repeated, warm, 8)
    yield from _plain(bench.plain())

    bench.forget()
    yield memory("ls --json, first time, peak memory", _peak_with_workers(bench), 150)
    yield memory("ls --json, repeated, peak memory", _peak_with_workers(bench), 150)


def _plain(bench: Bench) -> Iterator[Result]:
    """Where there are no attachments, no log has to be read through."""
    warm = _dsh_warm(bench)
    first, repeated = _first_and_repeated(bench)
    yield faster("ls --json, plain home, first time", first, warm, 3)
    yield faster("ls --json, plain home, repeated", repeated, warm, 8)


def _dsh_warm(bench: Bench) -> list[float]:
    dsh = oracle.ask(bench.site.home, "list", repeat=1 + bench.runs)
    require(set(dsh.result) == {header["id"] for header in bench.truth}, "DSH does not list the generated sessions")
    return list(dsh.seconds[1:])


def _first_and_repeated(bench: Bench) -> tuple[list[float], list[float]]:
    first, repeated = [], []
    for _ in range(bench.runs):
        bench.forget()
        first.append(_list(bench))
        repeated.append(_list(bench))
    return first, repeated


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
    users = Counter(id for header in bench.truth for id in header.get("attached", ()))
    for header in bench.truth:
        row, attached = rows[header["id"]], header.get("attached", {})
        own = sum(size for id, size in attached.items() if users[id] == 1)
        is_right = (row["attachment_bytes"], row["shared_bytes"]) == (own, sum(attached.values()) - own)
        require(is_right, "ls got the size of attachments wrong")
    return run.seconds
