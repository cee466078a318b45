"""Measure dshkeep on generated homes: the targets, then a tour of every feature. Exits 1 if a target is missed."""

from __future__ import annotations

import argparse
import os
import platform
from collections.abc import Iterator
from pathlib import Path

from benchmarks import (
    backup,
    deleting,
    doctor,
    images,
    listing,
    pane,
    plugin,
    reading,
    reclaiming,
    restart,
    scratch,
    search,
    secrets,
    startup,
    tour,
    turns,
)
from benchmarks.bench import Bench
from benchmarks.results import Result
from benchmarks.stores import Maker, cached, home_of, stores

FEATURES = {
    "startup": startup.measure,
    "listing": listing.measure,
    "reading": reading.measure,
    "search": search.measure,
    "secrets": secrets.measure,
    "deleting": deleting.measure,
    "turns": turns.measure,
    "scratch": scratch.measure,
    "restart": restart.measure,
    "plugin": plugin.measure,
    "images": images.measure,
    "pane": pane.measure,
    "doctor": doctor.measure,
    "reclaiming": reclaiming.measure,
    "backup": backup.measure,
}


def main() -> int:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "dshkeep", "homes")
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", action="append", choices=[*FEATURES, "tour"], help="a part to run (default: all)")
    parser.add_argument("--store", action="append", choices=stores(0), help="a store for the tour (default: all)")
    parser.add_argument("--way", action="append", choices=tour.WAYS, help="an entrance for the tour (default: all)")
    parser.add_argument("--sessions", type=int, default=10_000, help="size of the targets' home (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="picks the ids, dates and text (default: %(default)s)")
    parser.add_argument("--runs", type=int, default=5, help="runs behind each median (default: %(default)s)")
    parser.add_argument("--cache", type=Path, default=cache, help="where homes are kept (default: %(default)s)")
    options = parser.parse_args()
    if min(options.sessions, options.runs) < 1:
        parser.error("--sessions and --runs must be at least 1")

    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"Seed {options.seed}; a target's figure is the median (range) of {options.runs} runs\n")
    missed = False
    for part in options.only or [*FEATURES, "tour"]:
        for result in _measure(part, options):
            print(result.line(), flush=True)
            missed |= not result.met
    return int(missed)


def _measure(part: str, options: argparse.Namespace) -> Iterator[Result]:
    def bench(folder: str, make: Maker) -> Bench:
        return Bench(*cached(options.cache, folder, make), options.runs, options.seed)

    if part != "tour":
        return FEATURES[part](bench(*home_of(options.sessions, options.seed)))
    known = stores(options.seed)
    return tour.measure({name: bench(*known[name]) for name in options.store or known}, options.way or tour.WAYS)


if __name__ == "__main__":
    raise SystemExit(main())
