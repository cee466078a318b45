"""Every feature through every entrance on every store, and whether any grows faster than the store."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from statistics import median

from benchmarks.bench import Bench
from benchmarks.entrances import ENTRANCES, Cost, Visit
from benchmarks.results import Result, memory
from benchmarks.steps import Furnished, furnish, steps
from benchmarks.stores import SIZES
from benchmarks.views import views
from rig import browser, host, logs, oracle
from rig.model import Model

WAYS = (*ENTRANCES, "drawn")
_MOST_GROWTH = 12
"""For ten times the sessions. One run behind each figure needs some room."""


def measure(stores: Mapping[str, Bench], ways: Collection[str]) -> Iterator[Result]:
    costs: dict[tuple[str, str], dict[str, Cost]] = defaultdict(dict)
    for store, bench in stores.items():
        baselines = _baselines(bench)
        print(f"\n{store}:", ", ".join(f"{name} {seconds * 1000:,.0f} ms" for name, seconds in baselines.items()))
        for way in ways:
            for name, cost in _drawn(bench) if way == "drawn" else _walk(bench, way):
                costs[way, name][store] = cost
                ratios = "".join(f"{cost.seconds / seconds:>11,.2f}x {each}" for each, seconds in baselines.items())
                peak = f"{cost.megabytes:>6.0f} MB" if cost.megabytes else ""
                print(f"  {way:<10}{name:<36}{cost.seconds * 1000:>7,.0f} ms{ratios}{peak}", flush=True)
    print()
    peaks = ((cost.megabytes, *key, store) for key, by_store in costs.items() for store, cost in by_store.items())
    megabytes, *where = max(peaks)
    if megabytes:
        yield memory(f"most memory: {', '.join(where)}", megabytes, 300)
    yield from _growth(costs)


def _baselines(bench: Bench) -> dict[str, float]:
    start = time.perf_counter()
    for log in bench.site.home.glob("sessions/*/*/*.zstd"):
        for _ in logs.blocks(log):
            pass
    reading = time.perf_counter() - start
    return {"listing": median(oracle.ask(bench.site.home, "list", repeat=4).seconds[1:]), "reading": reading}


def _growth(costs: Mapping[tuple[str, str], Mapping[str, Cost]]) -> Iterator[Result]:
    small, large = map(str, SIZES[-2:])
    growths = [
        (by_store[large].seconds / by_store[small].seconds, ", ".join(key))
        for key, by_store in costs.items()
        if {small, large} <= by_store.keys()
    ]
    for place, (growth, name) in enumerate(sorted(growths, reverse=True)):
        if not place or growth > _MOST_GROWTH:
            figure = f"{growth:.1f}x from {small} to {large}"
            yield Result(f"growth: {name}", figure, f"<= {_MOST_GROWTH}x", growth <= _MOST_GROWTH)


@contextmanager
def _in_use(bench: Bench) -> Iterator[tuple[Bench, host.Web, Furnished]]:
    """A copy of the store, with DSH and the plugin running on it."""
    with bench.copy() as copy, Model() as model:
        copy.run("install", "--yes")
        with host.web(model, copy.site) as web:
            own = furnish(copy, web.api)
            web.api.keep("core", "prepare")
            yield copy, web, own


def _walk(bench: Bench, entrance: str) -> Iterator[tuple[str, Cost]]:
    with _in_use(bench) as (copy, web, own):
        visit, last = Visit(copy, web, own.session), ""
        for step in steps(copy, own):
            if cost := ENTRANCES[entrance](visit, step):
                yield f"{last}: undo" if step.name == "undo" else step.name, cost
            last = step.name


def _drawn(bench: Bench) -> Iterator[tuple[str, Cost]]:
    with _in_use(bench) as (_, web, own), browser.chromium() as chromium:
        browser.skip_welcome(web.api)
        with browser.tab(chromium, web) as page:
            yield from ((name, Cost(seconds, 0)) for name, seconds in views(page, own))
