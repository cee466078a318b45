"""The chip in a session's header."""

from playwright.sync_api import expect

from rig import browser, sample
from rig.waiting import until
from tests.support.page_steps import alert, delegate, plan_dialog, press, say, start


def chip(page):
    return page.get_by_role("button", name="Clean up subagents")


def dshs_count(page, text):
    return page.get_by_role("button", name=text)


def open_chip(page):
    chip(page).click()
    return page.get_by_role("dialog", name="Subagents", exact=True)


def test_a_deleted_subagent_leaves_both_counts_in_both_tabs_and_undo_returns_it(world, ids, new_tab):
    tabs = first, second = new_tab(), new_tab()
    for page in tabs:
        browser.open_session(page, ids.parent)
        expect(chip(page)).to_contain_text("3")
        expect(dshs_count(page, "2 subagents")).to_be_visible()
    asked = len(world.model.requests)
    listing = open_chip(first)
    row = listing.get_by_role("listitem").filter(has_text="test reviewer")
    for fact in ids.sibling[:8], "Continuable", "Idle":
        expect(row).to_contain_text(fact)
    press(row, "Delete test reviewer")
    expect(row).to_have_attribute("aria-busy", "true")
    press(plan_dialog(first), "Move to trash")
    expect(row).to_have_count(0)
    for page in tabs:
        expect(chip(page)).to_contain_text("2")
        expect(dshs_count(page, "1 subagent")).to_be_visible()

    press(alert(first, "to the trash"), "Undo")
    expect(row).to_be_visible()
    for page in tabs:
        expect(dshs_count(page, "2 subagents")).to_be_visible()
    assert len(world.model.requests) == asked
    say(second, "SAY Still here")
    expect(second.get_by_text("Still here", exact=True).first).to_be_visible()


def test_a_read_only_session_may_not_delete_its_subagents(world, api, page):
    session = start(world, api, "Look only", delegate("reader"))
    api.command(session, "/permission read-only")
    browser.open_session(page, session)
    press(open_chip(page), "Delete reader")
    expect(plan_dialog(page)).to_contain_text("read-only")
    assert len(world.listed("--parent", session)) == 1


def test_delete_all_idle_spares_running_subagents_and_other_sessions(world, api, ids, page):
    session = start(world, api, "Two workers", delegate("sprinter"))
    browser.open_session(page, session)
    listing = open_chip(page)
    api.send(session, delegate("marathoner", "HOLD"))
    rows = listing.get_by_role("listitem")
    expect(rows.filter(has_text="marathoner")).to_contain_text("Running")
    until(lambda: not api.sessions()[session]["running"])
    press(listing, "Delete all idle (1)")
    press(plan_dialog(page), "Move to trash")
    # A parent with a running subagent is busy, so its own log is cleaned later.
    later = plan_dialog(page).get_by_role("list", name="Still to be finished")
    expect(later).to_contain_text("The parent session is busy")
    page.keyboard.press("Escape")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("Running")
    listing.get_by_role("tab", name="All sessions").click()
    expect(rows.filter(has_text=ids.child[:8])).to_contain_text(sample.TITLES["parent"])

    # A row that goes from under the pointer leaves a gap, so that no other delete button takes its place.
    rows.filter(has_text="test reviewer").get_by_role("button").hover()
    places = [row.bounding_box() for row in listing.locator("li").all()]
    world.change("rm", ids.sibling)
    expect(rows).to_have_count(len(places) - 1)
    assert [row.bounding_box() for row in listing.locator("li").all()] == places
    page.mouse.move(0, 0)
    expect(listing.locator("li")).to_have_count(len(places) - 1)
