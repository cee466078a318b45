"""The reading pane: opening an ordinary session in a large home, and scrolling through 10,000 turns."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from statistics import quantiles

from playwright.sync_api import Page

from benchmarks.bench import Bench, require
from benchmarks.results import Result, timing, within
from benchmarks.views import open_manager, seconds_until
from rig import browser, host, longlog
from rig.model import Model
from rig.site import throwaway

TURNS = 10_000
MOST_ELEMENTS = 5000

_MESSAGE = ".dshkeep-read-message"
_SCROLL = """async (box, last) => {
    const frame = () => new Promise(requestAnimationFrame);
    const gaps = [], seen = new Set();
    let elements = 0;
    for (let before = await frame(); !seen.has(last) && box.querySelector("[data-turn]"); ) {
        box.scrollTop += box.clientHeight;
        const now = await frame();
        gaps.push(now - before);
        before = now;
        elements = Math.max(elements, box.getElementsByTagName("*").length);
        for (const turn of box.querySelectorAll("[data-role=turn]")) seen.add(Number(turn.dataset.turn));
    }
    return { gaps, elements, turns: [...seen].filter((turn) => turn <= last).length };
}"""


def measure(bench: Bench) -> Iterator[Result]:
    with bench.copy() as copy, _manager(copy) as page:
        seconds = [_open(page, session) for session in _ordinary(bench)]
    yield within("pane, first time", seconds[:1], 0.3)
    yield within("pane", seconds, 0.3)

    with throwaway() as site:
        longlog.make(site, turns=TURNS, file_size=300)
        with _manager(replace(bench, site=site)) as page:
            yield from _long(page)


@contextmanager
def _manager(bench: Bench) -> Iterator[Page]:
    bench.run("install", "--yes", "--json")
    with Model() as model, browser.chromium() as chromium, host.web(model, bench.site) as web:
        browser.skip_welcome(web.api)
        with browser.tab(chromium, web) as page:
            page.locator('[data-row-key^="session:"]').first.wait_for()  # Until then, DSH is busy with its own list.
            open_manager(page)
            yield page


def _ordinary(bench: Bench) -> list[str]:
    """Sessions of the median size, a different one for each run."""
    roots = sorted((each for each in bench.truth if "parentSession" not in each), key=lambda each: int(each["bytes"]))
    return [each["id"] for each in roots[len(roots) // 2 :][: bench.runs]]


def _open(page: Page, session: str) -> float:
    if (close := page.get_by_role("button", name="Close the pane")).count():
        close.click()
    page.get_by_label("Search titles").fill(session)
    row = page.locator('.dshkeep-picker-row[aria-setsize="1"]', has_text=session.removeprefix("session-")[:8])
    return seconds_until(row.get_by_role("button", name="Read"), _MESSAGE)


def _long(page: Page) -> Iterator[Result]:
    yield timing("pane, 10,000 turns", [_open(page, longlog.SESSION)])
    pane = page.get_by_role("region", name="Reading pane")
    end, start = (pane.get_by_role("button", name=name, exact=True) for name in ("End", "Start"))
    yield timing("pane, to the end", [seconds_until(end, f'{_MESSAGE}[data-turn="{TURNS}"]')])
    seconds_until(start, f'{_MESSAGE}[data-turn="1"]')
    run = pane.get_by_role("region", name="Messages").evaluate(_SCROLL, TURNS)
    require(run["turns"] == TURNS, f"the pane showed {run['turns']} turns")
    yield Result("pane, scrolling", f"{quantiles(run['gaps'], n=20)[-1]:.0f} ms a frame (95th percentile)")
    yield Result("pane, most elements", f"{run['elements']:,}", f"< {MOST_ELEMENTS:,}", run["elements"] < MOST_ELEMENTS)
