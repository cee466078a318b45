"""What is on screen follows a change, wherever it was made."""

from playwright.sync_api import expect

from rig import browser, logs
from rig.waiting import until
from tests.support.page_steps import delegate, say, start


def children(world, parent):
    return {row["label"]: id for id, row in world.listed("--parent", parent).items()}


def dshs_count(page, text):
    return page.get_by_role("button").filter(has_text=text)


def subagent_menu(page, count):
    dshs_count(page, count).click()
    return page.get_by_role("treeitem").filter(has_text="Work as")


def test_a_draft_with_a_file_is_sent_after_a_turn_is_deleted_and_a_string_erased(world, api, page):
    session = start(world, api, "Drafting", "SAY The word is tangerine-4471.")
    api.say(session, "SAY Soon to go.")
    browser.open_session(page, session)
    chat = browser.conversation(page, session)
    expect(chat).to_contain_text("Soon to go.")
    with page.expect_response("**/uploadFileBinary*"):
        page.locator("input[type=file]").first.set_input_files(
            {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"Some notes"}
        )
    api.change("turns", verb="turn-rm", session=session, turns=[2])
    expect(chat).not_to_contain_text("Soon to go.")
    world.erase("tangerine-4471")
    expect(chat).not_to_contain_text("tangerine-4471")
    expect(chat).to_contain_text("The word is")
    say(page, "SAY Got the file.")
    expect(chat.get_by_text("Got the file.", exact=True).first).to_be_visible()
    until(lambda: "notes.txt" in world.model.last_prompt())


def test_an_open_subagent_follows_an_erase_a_deleted_turn_and_its_own_deletion(world, api, page):
    parent = start(world, api, "Delegating", delegate("scout", "The word is mandarin-5582."))
    child = children(world, parent)["scout"]
    browser.open_session(page, parent)
    subagent_menu(page, "1 subagent").click()
    view = browser.conversation(page, child)
    expect(view).to_contain_text("mandarin-5582")
    world.erase("mandarin-5582")
    expect(page.locator("body")).not_to_contain_text("mandarin-5582")
    expect(view).to_contain_text("The word is")

    api.change("turns", verb="turn-rm", session=child, turns=[1])
    expect(view.get_by_text("The word is")).to_have_count(0)
    api.change("core", verb="undo", operation=None)
    expect(view).to_contain_text("The word is")

    api.change("subagents", verb="rm", ids=[child], asked_from=parent)
    expect(view).to_have_count(0)
    expect(browser.conversation(page, parent)).to_be_visible()

    api.change("core", verb="undo", operation=None)
    subagent_menu(page, "1 subagent").get_by_role("button").last.click()  # Opens it in the side pane.
    expect(view).to_contain_text("The word is")
    api.change("subagents", verb="rm", ids=[child], asked_from=parent)
    expect(view.get_by_text("The word is")).to_have_count(0)
    api.change("core", verb="undo", operation=None)
    expect(view).to_contain_text("The word is")

    subagent_menu(page, "1 subagent").click()
    expect(browser.conversation(page, parent)).to_have_count(0)
    api.change("sessions", verb="rm", ids=[parent])
    expect(view).to_have_count(0)


def test_a_session_that_failed_to_load_appears_once_it_is_repaired(world, ids, api, page):
    header, *rows = logs.rows(log := world.log(ids.plain))
    logs.write(log, logs.framed(header, rows[:5] + rows[2:]))
    browser.open_session(page, ids.plain)
    chat = browser.conversation(page, ids.plain)
    expect(chat).to_contain_text("Failed to load")
    api.change("sessions", verb="repair")
    expect(chat).not_to_contain_text("Failed to load")
    say(page, "SAY Mended.")
    expect(chat.get_by_text("Mended.", exact=True).first).to_be_visible()


def test_an_idle_subagent_leaves_dshs_menu_at_once_while_its_sibling_runs(world, api, page):
    parent = start(world, api, "Two workers", delegate("sprinter"))
    idle = children(world, parent)["sprinter"]
    browser.open_session(page, parent)
    api.send(parent, delegate("marathoner", "SLEEP 600"))
    expect(dshs_count(page, "2 subagents")).to_be_visible()
    until(lambda: not api.sessions()[parent]["running"])
    result = api.change("subagents", verb="rm", ids=[idle], asked_from=parent)
    assert [each["code"] for each in result["pending"]] == ["listing-pending"]
    expect(dshs_count(page, "2 subagents")).to_have_count(0)
    page.reload()
    expect(browser.conversation(page, parent)).to_be_visible()
    expect(dshs_count(page, "1 subagent")).to_be_visible()
    api.change("core", verb="undo", operation=None)
    expect(dshs_count(page, "2 subagents")).to_be_visible()
