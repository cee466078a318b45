"""The plugin's views in Chromium, each from the click until it is drawn."""

from __future__ import annotations

from collections.abc import Iterator

from playwright.sync_api import Locator, Page

from benchmarks.bench import require
from benchmarks.steps import Furnished
from rig import browser

_CLICK_AND_WAIT = """(button, [selector, present]) => new Promise((done) => {
    const start = performance.now();
    const look = () => !!document.querySelector(selector) === present
        ? done((performance.now() - start) / 1000) : requestAnimationFrame(look);
    button.click();
    requestAnimationFrame(look);
})"""
_TABS = ("Disk usage", "Reclaim", "Doctor", "Trash")


def seconds_until(button: Locator, selector: str, *, present: bool = True) -> float:
    button.click(trial=True)
    return float(button.evaluate(_CLICK_AND_WAIT, [selector, present]))


def open_manager(page: Page) -> float:
    return seconds_until(page.get_by_role("button", name="Session manager"), ".dshkeep-picker-row")


def views(page: Page, own: Furnished) -> Iterator[tuple[str, float]]:
    browser.reveal(page, own.session)  # Until then, DSH is busy with its own list.
    yield from _manager(page)
    browser.open_session(page, own.session)
    yield "Subagents", seconds_until(page.get_by_role("button", name="Clean up subagents"), ".dshkeep-list li")
    page.keyboard.press("Escape")
    yield "Images tab", seconds_until(browser.pane_entry(page, "dshkeep-images"), ".dshkeep-images img[data-loaded]")
    yield from _deleting(page, own.session)


def _manager(page: Page) -> Iterator[tuple[str, float]]:
    yield "manager", open_manager(page)
    manager = page.get_by_role("dialog", name="Session manager")

    def loaded(tab: str, button: Locator, part: str) -> float:
        panel = f'.dshkeep-manager-panel[aria-label="{tab}"]'
        seconds = seconds_until(button, f"{panel}:not(:has(.dshkeep-working)) {part}")
        require(not manager.get_by_role("alert").count(), f"the {tab} tab shows an error")
        return seconds

    for tab in _TABS:
        yield f"{tab} tab", loaded(tab, manager.get_by_role("tab", name=tab), "*")
    manager.get_by_role("tab", name="Search").click()
    manager.get_by_label("Search all conversations").fill("said once")
    yield "Search tab", loaded("Search", manager.get_by_role("button", name="Find"), "mark")
    manager.get_by_role("tab", name="Secrets").click()
    yield "Secrets tab", loaded("Secrets", manager.get_by_role("button", name="Scan"), "> p")
    page.keyboard.press("Escape")


def _deleting(page: Page, session: str) -> Iterator[tuple[str, float]]:
    confirm, undo = (page.get_by_role("button", name=name) for name in ("Move to trash", "Undo"))
    turn, row = '[data-chat-turn="1"] img', f'[data-row-key="session:{session}"]'
    yield (
        "Delete turn, plan",
        seconds_until(page.get_by_role("button", name="Delete turn").first, ".dshkeep-plan-items"),
    )
    yield "Delete turn, gone", seconds_until(confirm, turn, present=False)
    yield "Delete turn, undone", seconds_until(undo, turn)
    browser.open_menu(page, session)
    menu_item = page.get_by_role("menuitem", name="Delete session")
    yield "Delete session, plan", seconds_until(menu_item, ".dshkeep-plan-items")
    yield "Delete session, gone", seconds_until(confirm, row, present=False)
    yield "Delete session, undone", seconds_until(undo, row)
