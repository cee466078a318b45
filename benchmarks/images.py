"""The Images tab on a session with 500 images."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import quantiles

from playwright.sync_api import Browser

from benchmarks.bench import Bench, require
from benchmarks.results import Result, within
from benchmarks.views import seconds_until
from rig import browser, host, swatches
from rig.api import Api
from rig.model import Model
from rig.site import Site

IMAGES = 500
PER_PROMPT = 20
"""The most that DSH takes."""

_SCROLL = """async (wall) => {
    const frame = () => new Promise(requestAnimationFrame);
    const gaps = [];
    for (let top = 0, last = await frame(); top < wall.scrollHeight; top += 100) {
        wall.scrollTop = top;
        const now = await frame();
        gaps.push(now - last);
        last = now;
    }
    return gaps;
}"""


def measure(bench: Bench) -> Iterator[Result]:
    with bench.copy() as copy, Model() as model, browser.chromium() as chromium:
        copy.run("install", "--yes", "--json")
        with host.web(model, copy.site) as web:
            browser.skip_welcome(web.api)
            session = _fill(web.api, copy.site)
            runs = [_open_and_scroll(chromium, web, session) for _ in range(bench.runs)]
    seconds = [opening for opening, _ in runs]
    yield within("Images tab, first time", seconds[:1], 1)
    yield within("Images tab", seconds, 1)
    slow = quantiles([gap for _, gaps in runs for gap in gaps], n=20)[-1]
    yield Result("Images tab, scrolling", f"{slow:.0f} ms a frame (95th percentile)")


def _fill(api: Api, site: Site) -> str:
    session = api.new(site.workspace("pictures"), "Pictures")
    for first in range(0, IMAGES, PER_PROMPT):
        api.say(session, "Look at these.", *map(swatches.upload, range(first, first + PER_PROMPT)))
    return session


def _open_and_scroll(chromium: Browser, web: host.Web, session: str) -> tuple[float, list[float]]:
    with browser.tab(chromium, web) as page:
        browser.open_session(page, session)
        entry = browser.pane_entry(page, "dshkeep-images")
        seconds = seconds_until(entry, ".dshkeep-images img[data-loaded]")
        wall = page.get_by_role("listbox", name="Images")
        size = wall.get_by_role("option").first.get_attribute("aria-setsize")
        require(size == str(IMAGES), f"the wall holds {size} images")
        gaps: list[float] = wall.evaluate(_SCROLL)
        wall.locator(f'[aria-posinset="{IMAGES}"] img[data-loaded]').wait_for()
        return seconds, gaps
