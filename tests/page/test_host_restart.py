"""Restarting and shutting down from the page. The tests run in order, and the last ends DSH."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from rig import browser
from rig.model import call
from rig.waiting import until
from tests.support.page_steps import open_settings, press


@pytest.fixture
def new_tab(chromium, web):
    """Errors are not counted here: DSH's own scripts throw while its process is being replaced."""
    with ExitStack() as tabs:
        yield lambda: tabs.enter_context(browser.tab(chromium, web))


def confirm_restart(page):
    press(page, "Restart DSH")
    dialog = page.get_by_role("dialog", name="Restart DSH")
    dialog.get_by_text("Yes, restart DSH").click()
    press(dialog, "Restart DSH")
    return dialog


def test_a_refusal_shows_once_a_cancel_cancels_and_the_switch_reloads_no_tab(world, web, api, new_tab):
    tabs = page, other = new_tab(), new_tab()
    open_settings(page)
    for tab in tabs:
        tab.evaluate("window.isFromBefore = true")
    (patch := world.home / "cordis.patch.yml").write_text("- id: [")
    dialog = confirm_restart(page)
    for tab in tabs:
        refusal = tab.get_by_role("alert").filter(has_text="would not start")
        expect(refusal).to_contain_text([str(patch)])
        assert "dshkeep-trial" not in refusal.inner_text() and "parsePatchList" not in refusal.inner_text()

    cancel = dialog.get_by_role("button", name="Cancel")
    expect(cancel).to_be_focused()

    patch.unlink()
    press(dialog, "Restart DSH")
    expect(dialog).to_contain_text("Checking that DSH can start again")
    expect(cancel).to_be_focused()
    press(dialog, "Cancel")
    until(lambda: api.keep("restart", "power")["phase"] == "idle")
    assert api.keep("restart", "power")["failure"]["code"] == "restart-cancelled"
    for tab in tabs:
        expect(tab.locator(".dshkeep-power")).to_have_count(0)

    api.rpc("pluginManager/setPluginEnabled", id="include:dshkeep-restart", enabled=False)
    expect(page.get_by_role("button", name="Restart DSH")).to_have_count(0)
    api.rpc("pluginManager/setPluginEnabled", id="include:dshkeep-restart", enabled=True)
    press(page, "Restart DSH")
    expect(dialog).to_contain_text("Nothing is running.")
    assert page.evaluate("window.isFromBefore") and other.evaluate("window.isFromBefore") and web.boots() == 1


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
    restart_now = first.get_by_role("button", name="Restart now")
    expect(restart_now).to_be_visible()
    for _ in range(60):  # Settings is still open, and keeps the Tab key to itself.
        first.keyboard.press("Tab")
        if restart_now.evaluate("button => button === document.activeElement"):
            break
    expect(restart_now).to_be_focused()
    first.keyboard.press("Enter")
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
