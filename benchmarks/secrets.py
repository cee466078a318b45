"""`secrets`, against our own search."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from benchmarks.bench import Bench, require
from benchmarks.results import Result, memory, timing
from benchmarks.search import rare_search_seconds
from rig import longlog
from rig.site import throwaway


def measure(bench: Bench) -> Iterator[Result]:
    with bench.copy() as copy:
        search = rare_search_seconds(copy)
        runs = [copy.run("secrets", "--json") for _ in range(bench.runs)]
    require(runs[0].json() == [], "the generated home holds no secrets")
    seconds = [run.seconds for run in runs]
    ratio = median(seconds) / median(search)
    yield Result("secrets", f"{timing('', seconds).figure}, {ratio:.2f}x search", "<= 8x", ratio <= 8)
    with throwaway() as site:
        longlog.make(site, plain_bytes=10**9, file_size=40_000)
        yield memory("secrets, 1 GB, peak memory", replace(bench, site=site).peak_mb("secrets", "--json"), 300)
