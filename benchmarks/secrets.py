"""`secrets`, against our own search."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

from benchmarks.bench import Bench, require
from benchmarks.results import Result, timing
from benchmarks.search import rare_search_seconds


def measure(bench: Bench) -> Iterator[Result]:
    with bench.copy() as copy:
        search = rare_search_seconds(copy)
        runs = [copy.run("secrets", "--json") for _ in range(bench.runs)]
    require(runs[0].json() == [], "the generated home holds no secrets")
    seconds = [run.seconds for run in runs]
    ratio = median(seconds) / median(search)
    yield Result("secrets", f"{timing('', seconds).figure}, {ratio:.2f}x search", "<= 8x", ratio <= 8)
