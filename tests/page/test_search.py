"""The manager's Search tab."""

from playwright.sync_api import expect

from rig import sample
from tests.support.page_steps import open_manager, plan_dialog, press


def test_a_hit_is_highlighted_and_its_session_can_be_deleted_or_opened(world, ids, page):
    manager = open_manager(page)
    manager.get_by_role("tab", name="Search").click()
    hits = manager.get_by_role("listbox").get_by_role("option")

    def find(text):
        manager.get_by_label("Search all conversations").fill(text)
        press(manager, "Find")

    find(sample.PROMPTS["plain"].lower())
    hit = hits.filter(has_text="Turn 1 · Prompt")
    expect(hit.locator("mark")).to_have_text(sample.PROMPTS["plain"])
    hit.click()
    for tab in ("Trash", "Search"):  # The hits and the selection outlast a look elsewhere.
        manager.get_by_role("tab", name=tab).click()
    press(manager, "Delete sessions…")
    press(plan_dialog(page), "Move to trash")
    expect(manager).to_contain_text("Nothing was found.")
    assert ids.plain not in world.listed()
    find("by about half")
    hits.first.dblclick()
    expect(manager).to_be_hidden()
    expect(page.get_by_text("Yes, by about half.", exact=True)).to_be_visible()
