"""DSH's page in a real Chromium."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from playwright.sync_api import Browser, Locator, Page, sync_playwright
from playwright.sync_api import TimeoutError as PageTimeout

from rig.api import Api
from rig.host import Web
from rig.waiting import until

Language = Literal["en", "zh"]
Theme = Literal["light", "dark"]

PATIENCE_MS = 30_000
"""It only ends a hang, so it is generous."""

_LOCALES = {"en": "en-US", "zh": "zh-CN"}
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one that `$CHROMIUM` names, else the one on the PATH, else Playwright's own."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=_QUIET) as browser:
        yield browser


def skip_welcome(api: Api) -> None:
    """Mark DSH's first-run notice as read, since it would cover the page."""
    api.rpc("settings/update", ns="ui-settings-general", patch={"welcomeNoticeVersion": "2026-09-28.1"})


@contextmanager
def tab(
    browser: Browser, web: Web, language: Language = "en", theme: Theme = "light", size: tuple[int, int] = (1280, 800)
) -> Iterator[Page]:
    """A signed-in page. DSH takes its language and theme from the browser."""
    with browser.new_context(
        locale=_LOCALES[language],
        color_scheme=theme,
        viewport={"width": size[0], "height": size[1]},
        reduced_motion="reduce",
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto(web.url)
        yield page


def row(page: Page, session: str) -> Locator:
    """A session's row in the sidebar."""
    return page.locator(f'[data-row-key="session:{session}"]')


def conversation(page: Page, session: str) -> Locator:
    return page.locator(f'[data-conversation-session="{session}"]')


def reveal(page: Page, session: str) -> Locator:
    """A session's row, once the workspaces that DSH had folded are open."""
    folded = page.locator('[data-row-key^="workspace:"][aria-expanded=false]')

    def shown() -> bool:
        folded.evaluate_all("rows => rows.forEach(row => row.click())")
        return row(page, session).is_visible()

    until(shown, PATIENCE_MS / 1000)
    return row(page, session)


def open_session(page: Page, session: str) -> None:
    reveal(page, session).click()
    conversation(page, session).wait_for()


def open_menu(page: Page, session: str) -> None:
    button = reveal(page, session).get_by_role("button").first

    def within_reach() -> bool:
        # The button shows only under the pointer, and the row moves away if a workspace above it is still unfolding.
        row(page, session).hover()
        with suppress(PageTimeout):
            button.hover(timeout=2000)
            return True
        return False

    until(within_reach, PATIENCE_MS / 1000)
    button.click()


def pane_entry(page: Page, kind: str) -> Locator:
    """Open the right pane, and find the button on its start page that opens a kind of tab."""
    page.get_by_role("button", name=re.compile("Open right sidebar|打开右侧边栏")).click()
    return page.locator(f'[data-sidebar-right-guide-entry="{kind}"]')
