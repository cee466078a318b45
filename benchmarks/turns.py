"""Deleting a turn from a long log."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import Bench, require
from benchmarks.results import Result, timing, within
from rig import longlog, oracle
from rig.site import throwaway


def measure(bench: Bench) -> Iterator[Result]:
    with throwaway() as site:
        longlog.make(site, rows=20_000)
        long = replace(bench, site=site)
        seconds = [long.run("turn", "rm", longlog.SESSION, str(10 + run), "--yes").seconds for run in range(bench.runs)]
        yield within("turn rm, 20,000 rows", seconds, 1)
        require(oracle.load(site.home) == {longlog.SESSION: None}, "DSH cannot load the edited log")
        yield timing("undo of that", [long.run("undo", "--yes").seconds for _ in range(bench.runs)])
