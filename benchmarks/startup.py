"""How long the command takes before it does anything."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.results import Result, within


def measure(bench: Bench) -> Iterator[Result]:
    yield within("--help", [bench.run("--help").seconds for _ in range(4 * bench.runs)], 0.1)
