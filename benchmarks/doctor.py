"""A full check, against DSH loading every log."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.results import Result, faster, timing
from rig import oracle


def measure(bench: Bench) -> Iterator[Result]:
    baseline = oracle.ask(bench.site.home, "load").seconds
    yield timing("DSH loading every log", baseline)
    # A false alarm would exit 1, which stops the run.
    yield faster("doctor", [bench.run("doctor", "--json").seconds for _ in range(bench.runs)], baseline, 5)
