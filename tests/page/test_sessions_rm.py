"""Deleting a session from its menu."""

import pytest
from playwright.sync_api import expect

from rig import browser, sample
from rig.model import call
from rig.waiting import until
from tests.support.page_steps import alert, ask_to_delete, delete, plan_dialog, press, say, start


def test_the_plan_names_subagents_and_paths_and_cancel_changes_nothing(world, ids, page):
    ask_to_delete(page, ids.parent)
    dialog = plan_dialog(page)
    expect(dialog).to_contain_text(f"“{sample.TITLES['parent']}” and 3 subagents")
    dialog.get_by_role("button", name=sample.TITLES["parent"], expanded=False).first.click()
    expect(dialog).to_contain_text(str(world.folder(ids.parent)))
    press(dialog, "Cancel")
    expect(dialog).to_have_count(0)
    assert world.log(ids.parent).exists()
    assert ids.parent not in world.trashed()


def test_an_open_session_leaves_two_tabs_and_undo_brings_it_back_pinned(world, ids, new_tab):
    tabs = first, second = new_tab(), new_tab()
    for page in tabs:
        browser.open_session(page, ids.pinned)
    schedules = world.marks()["schedules"]
    delete(first, ids.pinned)
    press(alert(first, "to the trash"), "Undo")
    expect(alert(first, "Restored")).to_be_visible()
    for page in tabs:
        expect(browser.reveal(page, ids.pinned)).to_contain_text(sample.TITLES["pinned"])
        expect(browser.row(page, ids.pinned).get_by_role("img", name="Pinned", include_hidden=True)).to_have_count(1)
    assert world.marks()["schedules"] == schedules
    browser.open_session(second, ids.pinned)
    say(second, "SAY Back again")
    expect(second.get_by_text("Back again", exact=True).first).to_be_visible()

    delete(first, ids.pinned)
    for page in tabs:
        expect(browser.row(page, ids.pinned)).to_have_count(0)
        expect(browser.conversation(page, ids.pinned)).to_have_count(0)
    assert ids.pinned in world.trashed()


def test_a_running_session_always_asks_and_is_stopped_in_both_tabs(world, api, new_tab, configure):
    configure(confirmBeforeDelete=False)
    session = start(world, api, "Long job")
    asked = len(world.model.requests)
    api.send(session, "HOLD")
    until(lambda: len(world.model.requests) > asked)
    first, second = new_tab(), new_tab()
    browser.open_session(second, session)
    ask_to_delete(first, session)
    expect(plan_dialog(first).get_by_role("list", name="Work that will be stopped")).to_contain_text("Long job")
    press(plan_dialog(first), "Move to trash")
    expect(alert(first, "Moved “Long job” to the trash")).to_be_visible()
    for page in first, second:
        expect(browser.row(page, session)).to_have_count(0)
    assert session not in api.sessions()


def test_without_confirmation_an_idle_session_goes_at_once_and_the_command_line_reaches_the_tab(
    world, ids, page, configure
):
    configure(confirmBeforeDelete=False)
    page.reload()
    ask_to_delete(page, ids.spiller)
    expect(alert(page, "to the trash")).to_be_visible()
    expect(browser.row(page, ids.spiller)).to_have_count(0)
    world.change("undo")
    browser.open_session(page, ids.spiller)
    world.change("rm", ids.spiller)
    expect(browser.row(page, ids.spiller)).to_have_count(0)


def test_deleting_permanently_asks_again_and_names_the_fork_that_keeps_a_copy(world, ids, page):
    ask_to_delete(page, ids.source)
    dialog = plan_dialog(page)
    press(dialog, "Delete permanently…")
    expect(dialog).to_contain_text("This cannot be undone")
    expect(dialog.get_by_role("list", name="Copies")).to_contain_text(sample.TITLES["fork"])
    expect(dialog.get_by_role("button", name="Cancel")).to_be_focused()
    assert world.log(ids.source).exists()
    press(dialog, "Delete permanently")
    expect(alert(page, "” permanently")).to_be_visible()
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    assert ids.source not in world.trashed() | set(world.listed())


def test_a_stale_plan_is_replaced_and_a_refusal_gives_its_cause(world, api, page, configure):
    session = start(world, api, "Moving target")
    ask_to_delete(page, session)
    dialog = plan_dialog(page)
    expect(dialog).to_contain_text("Moves “Moving target” (")
    api.say(session, call("subagent", description="latecomer", prompt="SAY Here."))
    press(dialog, "Move to trash")
    expect(dialog).to_contain_text("This is the new plan")
    expect(dialog).to_contain_text("and 1 subagent")

    configure(blockActive=True)
    press(dialog, "Move to trash")
    expect(dialog).to_contain_text('"Moving target" is open in DSH."Protect open sessions" is on')
    assert session in api.sessions()
    press(dialog, "Open Settings")
    expect(page.get_by_role("switch", name="Protect open sessions")).to_be_checked()
    expect(dialog).to_have_count(0)


def test_a_hostile_title_is_text_and_the_keyboard_alone_deletes_and_undoes(world, api, page):
    title = "<img src=x onerror=hacked=1> {what} $&"
    session = start(world, api, title)
    browser.open_menu(page, session)
    page.keyboard.press("End")
    expect(page.get_by_role("menuitem", name="Delete session")).to_be_focused()
    page.keyboard.press("Enter")
    expect(plan_dialog(page)).to_contain_text(f"Moves “{title}”")
    expect(page.get_by_role("button", name="Move to trash")).to_be_focused()
    page.keyboard.press("Enter")
    expect(alert(page, title)).to_be_visible()
    expect(page.locator("img[src=x]")).to_have_count(0)
    assert page.evaluate("window.hacked") is None
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(browser.reveal(page, session)).to_contain_text(title)


CONTRAST = """element => {
  const luminance = colour => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map(value => (value / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const back = getComputedStyle(element.closest("[role=dialog]")).backgroundColor;
  return luminance(getComputedStyle(element).color) / luminance(back);
}"""


@pytest.mark.parametrize(("language", "confirm"), [("en", "Move to trash"), ("zh", "移到回收站")])
def test_the_dialog_is_readable_and_on_screen_in_a_small_dark_window(ids, new_tab, language, confirm):
    page = new_tab(language=language, theme="dark")
    browser.open_menu(page, ids.parent)
    page.get_by_role("menuitem", name="Delete session" if language == "en" else "删除会话").click()
    dialog = page.get_by_role("dialog")
    lead = dialog.get_by_role("paragraph").filter(has_text=sample.TITLES["parent"])
    expect(lead).to_be_visible()
    page.set_viewport_size({"width": 380, "height": 340})
    for part in dialog, lead, dialog.get_by_role("button", name=confirm):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert lead.evaluate(CONTRAST) > 4.5
