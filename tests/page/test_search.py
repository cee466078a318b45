"""The manager's Search tab."""

from playwright.sync_api import expect

from rig import browser, sample
from rig.model import call
from tests.support.page_steps import highlighted, open_manager, plan_dialog, press, reading_pane, start


def find(manager, text):
    manager.get_by_label("Search all conversations").fill(text)
    press(manager, "Find")
    return manager.get_by_role("listbox").get_by_role("option")


def test_a_hit_opens_at_its_message_wherever_the_session_is(world, ids, page):
    manager, pane = open_manager(page, "Search"), reading_pane(page)
    hit = find(manager, "check digit is ignored").filter(has_text="Turn 1 · Reply")
    expect(hit).to_contain_text("card checkerSubagentFrom “payment auditor”")
    hit.click()
    expect(pane.locator("[aria-current]")).to_have_text("The check digit is ignored.")
    assert highlighted(page) == ["check digit is ignored"]
    press(pane, "Open in DSH")
    expect(browser.conversation(page, ids.grandchild)).to_contain_text("The check digit is ignored.")

    open_manager(page, "Search")
    expect(manager.get_by_label("Search all conversations")).to_have_value("check digit is ignored")
    expect(hit).to_be_visible()
    find(manager, "compiling unit 19999").filter(has_text=sample.TITLES["source"]).click()
    expect(pane.locator("[aria-current] pre").last).to_contain_text("compiling unit 19999")
    assert highlighted(page) == ["compiling unit 19999"]

    find(manager, "宽窄巷子").filter(has_text="Archived").first.click()
    press(pane, "Unarchive")
    expect(pane.get_by_role("button", name="Open in DSH")).to_be_visible()
    assert not world.listed()[ids.archived]["archived"]

    hit = find(manager, sample.PROMPTS["plain"].lower()).filter(has_text="Turn 1 · Prompt")
    expect(hit.locator("mark")).to_have_text(sample.PROMPTS["plain"])
    hit.click()
    page.keyboard.press("Space")
    for tab in ("Trash", "Search"):  # The hits and the selection outlast a look elsewhere.
        manager.get_by_role("tab", name=tab).click()
    press(manager, "Delete sessions…")
    press(plan_dialog(page), "Move to trash")
    expect(manager).to_contain_text("Nothing was found.")
    expect(pane).to_contain_text("no longer here")
    assert ids.plain not in world.listed()
    manager.get_by_text("Include the trash").click()
    expect(hit).to_contain_text("In the trash")
    find(manager, "with its imports").filter(has_text="In the trash").last.click()
    expect(pane.locator("[aria-current]")).to_have_text("Renamed, with its imports.")
    world.change("trash", "purge", "--all")
    expect(manager).not_to_contain_text("Renamed, with")

    def hold_the_old_query(route):
        if "never answered" not in route.request.post_data:
            route.fallback()

    page.route("**/api/dshkeep/sessions", hold_the_old_query)
    with page.expect_request(lambda request: "never answered" in (request.post_data or "")):
        find(manager, "never answered")
    with page.expect_event("requestfailed", lambda request: "never answered" in (request.post_data or "")):
        expect(find(manager, "check digit is ignored").first).to_be_visible()


def test_all_hits_of_a_session_are_reached_and_an_erased_one_is_not_remembered(world, api, page):
    session = start(world, api, "Herons", "SAY A **grey** heron, hush-4471.")
    for number in range(2, 8):
        api.say(session, f"SAY Another heron, number {number}." + " It stands still." * 120)
    manager, pane = open_manager(page, "Search"), reading_pane(page)
    hits = find(manager, "heron")
    expect(manager.get_by_role("status").last).to_contain_text("10 hits")
    press(hits, "More")
    expect(manager.get_by_role("status").last).to_contain_text("15 hits")
    hits.filter(has_text="Turn 2 · Reply").click()
    press(pane, "Open in DSH")
    expect(browser.conversation(page, session).locator('[data-chat-turn="2"]').get_by_text("SAY")).to_be_in_viewport()

    press(open_manager(page, "Search"), "Search everywhere")
    find(manager, "heron, hush").last.click()
    expect(pane).to_contain_text("hush-4471")
    world.erase("hush-4471")
    expect(manager).not_to_contain_text("hush-4471")
    expect(pane).to_contain_text("A grey heron")

    expect(find(manager, "number 3")).to_have_count(2)
    press(manager, "Close")
    world.change("turn", "rm", session, "3")
    page.route("**/api/dshkeep/sessions", lambda route: None)  # What shows now is only what was remembered.
    open_manager(page, "Search")
    expect(manager.get_by_label("Search all conversations")).to_have_value("number 3")
    expect(hits).to_have_count(0)


def test_a_phrase_is_highlighted_across_what_is_not_drawn(world, api, page):
    output = call("bash", command=r"printf '\033[32mok\033[0m 7 wrens'", description="Count")
    start(world, api, "Wrens", output, "SAY 1. See [the atlas](atlas.md) for wrens.")
    manager = open_manager(page, "Search")
    for typed, role, shown in (
        ("1. see the atlas for", "Reply", "See the atlas for"),
        ("ok 7 wrens", "Tool output", "ok 7 wrens"),
    ):
        find(manager, typed).filter(has_text=role).click()
        expect(reading_pane(page).locator("[aria-current]")).to_contain_text(shown)
        assert highlighted(page) == [shown]
