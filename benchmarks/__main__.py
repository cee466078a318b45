"""Measure dshkeep on a generated home. Exits 1 if a target is missed."""

from __future__ import annotations

import argparse
import os
import platform
from pathlib import Path

from benchmarks import (
    deleting,
    doctor,
    images,
    listing,
    plugin,
    reclaiming,
    restart,
    scratch,
    search,
    secrets,
    startup,
    turns,
)
from benchmarks.bench import prepare

FEATURES = {
    "startup": startup.measure,
    "listing": listing.measure,
    "search": search.measure,
    "secrets": secrets.measure,
    "deleting": deleting.measure,
    "turns": turns.measure,
    "scratch": scratch.measure,
    "restart": restart.measure,
    "plugin": plugin.measure,
    "images": images.measure,
    "doctor": doctor.measure,
    "reclaiming": reclaiming.measure,
}


def main() -> int:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "dshkeep", "homes")
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", action="append", choices=FEATURES, help="a feature to measure (default: all)")
    parser.add_argument("--sessions", type=int, default=10_000, help="size of the home (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="picks the ids, dates and text (default: %(default)s)")
    parser.add_argument("--runs", type=int, default=5, help="runs behind each median (default: %(default)s)")
    parser.add_argument("--cache", type=Path, default=cache, help="where homes are kept (default: %(default)s)")
    options = parser.parse_args()
    if min(options.sessions, options.runs) < 1:
        parser.error("--sessions and --runs must be at least 1")

    bench = prepare(options.cache, options.sessions, options.seed, options.runs)
    size = sum(header["bytes"] for header in bench.truth) >> 20
    print(
        f"{len(bench.truth):,} sessions, {size} MiB of logs, seed {options.seed}; median (range) of {bench.runs} runs"
    )
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    missed = False
    for feature in options.only or FEATURES:
        for result in FEATURES[feature](bench):
            print(result.line(), flush=True)
            missed |= not result.met
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
