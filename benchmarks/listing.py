"""`ls --json`, with titles and sizes, beside DSH's own listing of headers."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.bench import Bench, require
from benchmarks.results import Result, faster, memory, timing
from rig import oracle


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
    yield memory("ls --json, first time, peak memory", bench.peak_mb("ls", "--json"), 150)
    yield memory("ls --json, repeated, peak memory", bench.peak_mb("ls", "--json"), 150)


def _list(bench: Bench) -> float:
    run = bench.run("ls", "--json")
    rows = {row["id"]: row for row in run.json()}
    require(rows.keys() == {header["id"] for header in bench.truth}, "ls does not list the generated sessions")
    require(all(row["title"] for row in rows.values()), "ls left out a title")
    require(all(rows[header["id"]]["bytes"] >= header["bytes"] for header in bench.truth), "ls got a size wrong")
    return run.seconds
