"""Deleting 1,000 sessions in one command, and undoing it."""

from __future__ import annotations

import os
import random
from collections import defaultdict
from collections.abc import Iterator

from benchmarks.bench import Bench, require
from benchmarks.results import Result, timing, within
from rig.model import Json

COUNT = 1000


def measure(bench: Bench) -> Iterator[Result]:
    roots, doomed = _choose(bench.truth)
    everything = {header["id"] for header in bench.truth}
    deleting, undoing = [], []
    with bench.copy() as copy:
        copy.run("ls", "--json")  # A user has looked before deleting.
        for _ in range(bench.runs):
            os.sync()
            deleting.append(copy.run("rm", *roots, "--yes", "--json").seconds)
            require(_on_disk(copy) == everything - doomed, "rm did not take exactly the chosen sessions")
            os.sync()
            undoing.append(copy.run("undo", "--yes", "--json").seconds)
            require(_on_disk(copy) == everything, "undo did not bring every session back")
    yield within(f"rm of {len(doomed):,} sessions", deleting, 2)
    yield timing("undo of that", undoing)


def _choose(truth: list[Json]) -> tuple[list[str], set[str]]:
    """Families from all over the home, until there are COUNT sessions: their roots, and every member."""
    families: dict[str, list[str]] = defaultdict(list)
    for header in truth:
        families[header["parentSession" if "origin" in header else "id"]].append(header["id"])
    roots: list[str] = []
    doomed: set[str] = set()
    for root in random.Random(0).sample(list(families), len(families)):
        if len(doomed) + len(families[root]) <= COUNT:
            roots.append(root)
            doomed.update(families[root])
    return roots, doomed


def _on_disk(bench: Bench) -> set[str]:
    return {folder.name for folder in bench.site.home.glob("sessions/*/*")}
