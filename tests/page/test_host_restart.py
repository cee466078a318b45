"""Restarting and shutting down from the page. The tests run in order, and the last ends DSH."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from rig import browser
from rig.model import call
from tests.support.page_steps import open_settings, press


@pytest.fixture
def new_tab(chromium, web):
    """Errors are not counted here: DSH's own scripts throw while its process is being replaced."""
    with ExitStack() as tabs:
        yield lambda: tabs.enter_context(browser.tab(chromium, web))


def test_the_models_request_goes_through_the_approval_card(web, ids, api, page):
    browser.open_session(page, ids.plain)
    api.send(ids.plain, call("restart_dsh", reason="to load my plugin"))
    expect(page.get_by_text("Restart DSH after this turn? to load my plugin")).to_be_visible()
    assert api.keep("restart", "power")["phase"] == "idle"
    press(page, "Allow once")
    expect(page.get_by_text("DSH is restarting…")).to_be_visible()
    expect(browser.conversation(page, ids.plain).locator('[data-chat-turn="3"]').first).to_be_attached()
    assert web.boots() == 2


def test_every_tab_follows_a_restart_and_a_shutdown(web, ids, api, new_tab):
    tabs = first, _ = new_tab(), new_tab()
    api.send(ids.source, "HOLD")
    boots = web.boots()
    open_settings(first)
    press(first, "Restart DSH")
    dialog = first.get_by_role("dialog", name="Restart DSH")
    expect(dialog).to_contain_text("Why is the build slow? a turn")
    expect(dialog.get_by_role("button", name="Restart DSH")).to_be_disabled()
    dialog.get_by_text("Yes, restart DSH").click()
    press(dialog, "Restart DSH")
    expect(tabs[1].get_by_text("DSH restarts when this has ended")).to_be_visible()
    for page in tabs:
        page.evaluate("window.isFromBefore = true")
    press(tabs[1], "Restart now")
    for page in tabs:
        expect(page.get_by_text("DSH is restarting…")).to_be_visible()
    for page in tabs:
        # The page reloads after a restart, which would close a dialog opened too early.
        page.wait_for_function("!window.isFromBefore")
        expect(page.get_by_role("button", name="Session manager")).to_be_visible()
        expect(page.get_by_text("DSH is restarting…")).to_have_count(0)
    assert web.boots() == boots + 1

    open_settings(first)
    press(first, "Shut down")
    dialog = first.get_by_role("dialog", name="Shut down")
    dialog.get_by_text("Yes, shut DSH down").click()
    press(dialog, "Shut down")
    for page in tabs:
        expect(page.get_by_text("DSH has stopped.")).to_be_visible()
    assert web.process.wait() == 0
