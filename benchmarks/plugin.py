"""The plugin in the real page, and what it costs DSH."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Page

from benchmarks.bench import Bench, require
from benchmarks.results import Result, timing, within
from benchmarks.views import open_manager, seconds_until
from rig import browser, host
from rig.api import Api
from rig.model import Model


def measure(bench: Bench) -> Iterator[Result]:
    with bench.copy() as copy, Model() as model, browser.chromium() as chromium:
        yield from _start_up(copy, model)
        with host.web(model, copy.site) as web:
            browser.skip_welcome(web.api)
            require(len(web.api.keep("sessions", "list")) == len(bench.truth), "the manager's list is incomplete")
            yield from _api_while_scanning(web.api, next(each["id"] for each in bench.truth if "origin" not in each))
            with browser.tab(chromium, web) as page:
                page.locator('[data-row-key^="session:"]').first.wait_for()
                yield within("manager usable", [_open_manager(page) for _ in range(bench.runs)], 1)
                yield within("confirm to row gone", [_delete_a_row(page, copy) for _ in range(bench.runs)], 0.3)


def _start_up(bench: Bench, model: Model) -> Iterator[Result]:
    seconds: dict[str, list[float]] = {"uninstall": [], "install": []}
    for _ in range(bench.runs + 1):
        for command, runs in seconds.items():
            bench.run(command, "--yes", "--json")
            start = time.perf_counter()
            with host.web(model, bench.site):
                runs.append(time.perf_counter() - start)
    plain, ours = seconds["uninstall"][1:], seconds["install"][1:]
    yield timing("DSH's start", plain)
    later = median(ours) - median(plain)
    yield Result("DSH's start, with the plugin", f"{later * 1000:+,.0f} ms", "< 100 ms", later < 0.1)


def _api_while_scanning(api: Api, session: str) -> Iterator[Result]:

    def answer_time() -> float:
        seconds = []
        for _ in range(300):
            start = time.perf_counter()
            api.open(session)
            seconds.append(time.perf_counter() - start)
            time.sleep(0.005)
        return median(seconds)

    def scan() -> None:
        while not enough.is_set():
            api.keep("sessions", "usage")

    answer_time()
    usual, enough = answer_time(), threading.Event()
    (scanner := threading.Thread(target=scan)).start()
    ratio = answer_time() / usual
    enough.set()
    scanner.join()
    yield Result("DSH's API while we scan", f"{ratio:.2f}x its usual {usual * 1000:.1f} ms", "<= 1.2x", ratio <= 1.2)


def _open_manager(page: Page) -> float:
    seconds = open_manager(page)
    page.keyboard.press("Escape")
    return seconds


def _delete_a_row(page: Page, bench: Bench) -> float:
    keys = page.locator('[data-row-key^="session:"]').evaluate_all("rows => rows.map(row => row.dataset.rowKey)")
    known = {header["id"] for header in bench.truth}
    session = next(id for key in reversed(keys) if (id := key.removeprefix("session:")) in known)
    browser.open_menu(page, session)
    page.get_by_role("menuitem", name="Delete session").click()
    confirm = page.get_by_role("button", name="Move to trash")
    seconds = seconds_until(confirm, f'[data-row-key="session:{session}"]', present=False)
    page.get_by_role("button", name="Undo").wait_for()
    confirm.wait_for(state="detached")
    require(not any(bench.site.home.glob(f"sessions/*/{session}")), "the session is still on disk")
    return seconds
