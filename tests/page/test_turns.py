"""Deleting a turn from the chat."""

from playwright.sync_api import expect

from rig import browser, logs
from rig.model import call
from rig.waiting import until
from tests.support.conversations import compact
from tests.support.page_steps import alert, press


def turn(page, number):
    return page.locator(f'[data-chat-turn="{number}"]:visible')


def ask_to_delete(page, number):
    turn(page, number).get_by_role("button", name="Delete turn").click()
    return page.get_by_role("dialog", name="Delete turn")


def test_a_turn_leaves_both_tabs_with_no_empty_row_and_the_draft_stays(world, api, new_tab):
    session = api.new(world.site.workspace("chat"), "Three turns")
    for name in "ABC":
        look = call("bash", command="true", description=f"LOOK-{name}")
        api.say(session, f"ASK-{name}\n{look}\n{look}\nSAY SAID-{name}")
    tabs = first, second = new_tab(), new_tab()
    for page in tabs:
        browser.open_session(page, session)
    draft = first.locator("[contenteditable=true][role=textbox]")
    draft.fill("half a thought")
    press(ask_to_delete(first, 2), "Move to trash")
    for page in tabs:
        expect(browser.conversation(page, session)).not_to_contain_text("SAID-B")
        expect(turn(page, 2)).to_have_count(0)
        expect(browser.conversation(page, session)).to_contain_text("SAID-C")
        expect(page.get_by_role("button", name="Jump to turn")).to_have_count(2)
        expect(page.get_by_role("button", name="Jump to turn 2")).to_have_count(0)
    expect(draft).to_have_text("half a thought")
    second.get_by_role("tab", name="Trajectory").click()
    expect(second.get_by_text("SAID-C").first).to_be_visible()
    assert "-B" not in second.locator("body").inner_text()
    expect(second.locator("[data-request-status=complete]")).to_have_count(9)
    expect(second.locator("[data-request-status=error]")).to_have_count(0)

    press(alert(first, "turn 2"), "Undo")
    expect(turn(first, 2).get_by_text("SAID-B", exact=True)).to_be_visible()


def test_the_readers_place_stays_through_a_delete_and_its_undo(world, api, page):
    session = api.new(world.site.workspace("chat"), "Long")
    for number in range(1, 37):
        api.say(session, f"SAY Answer {number}.")
    browser.open_session(page, session)
    expect(page.get_by_text("Answer 36.", exact=True)).to_be_visible()
    assert turn(page, 3).count() == 0, "DSH loads only the newest turns at first"
    page.get_by_role("navigation").locator("[data-index='2']").click()
    above = turn(page, 3).get_by_text("Answer 3.", exact=True)
    expect(above).to_be_in_viewport()
    dialog = ask_to_delete(page, 4)
    place = above.bounding_box()["y"]

    def assert_in_place():
        expect(above).to_be_in_viewport()
        page.wait_for_timeout(1200)  # A jump could still come.
        assert abs(above.bounding_box()["y"] - place) < 2

    press(dialog, "Move to trash")
    expect(turn(page, 4)).to_have_count(0)
    assert_in_place()
    press(alert(page, "turn 4"), "Undo")
    expect(turn(page, 4).get_by_text("Answer 4.", exact=True)).to_be_in_viewport()
    assert_in_place()


def test_a_double_click_opens_one_dialog_and_none_on_copy(world, api, page):
    session = api.new(world.site.workspace("chat"), "Clicked twice")
    api.say(session, "SAY Once.")
    browser.open_session(page, session)
    turn(page, 1).get_by_role("button", name="Copy").last.dblclick(delay=100)
    delete = turn(page, 1).get_by_role("button", name="Delete turn")
    for delay in (0, 450):  # With the longer one, the dialog has opened before the second click.
        expect(page.get_by_role("dialog")).to_have_count(0)
        delete.dblclick(delay=delay)
        expect(page.get_by_role("button", name="Move to trash")).to_be_enabled()
        press(page.get_by_role("dialog"), "Cancel")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_turn_with_no_reply_has_the_button_too(world, api, page):
    session = api.new(world.site.workspace("chat"), "Stopped")
    browser.open_session(page, session)
    api.send(session, "UNANSWERED\nHOLD")
    expect(page.get_by_text("UNANSWERED").first).to_be_visible()
    api.rpc("session/cancel", request={"sessionId": session})
    press(ask_to_delete(page, 1), "Move to trash")
    expect(browser.conversation(page, session)).not_to_contain_text("UNANSWERED")


def test_the_dialog_offers_the_subagent_its_notice_and_the_choice_of_summary(world, api, page):
    session = api.new(world.site.workspace("chat"), "Summarised")
    api.say(
        session, f"Long{' and more' * 300}\n" + call("subagent", description="helper", prompt="SLEEP 1\nSAY Helped.")
    )
    until(lambda: len(world.ask("turn", "ls", session)) == 2 and not api.sessions()[session]["running"])
    for name in "BC":
        api.say(session, f"{'Much to say. ' * 200}\nSAY SAID-{name}")
        compact(api, session)
    browser.open_session(page, session)
    dialog = ask_to_delete(page, 1)
    expect(dialog.get_by_role("group", name="2 summaries cover this turn")).to_be_visible()
    expect(dialog.get_by_role("status")).to_have_count(0)
    expect(dialog.get_by_role("alert")).to_have_count(0)
    expect(dialog.get_by_role("button", name="Move to trash")).to_be_disabled()
    dialog.get_by_label("Keep the summaries").check()
    expect(dialog).to_contain_text("It can go too.")  # No word of the command line's option.
    dialog.get_by_text("Also delete the notice").click()
    dialog.get_by_text("Also delete the subagent").click()
    dialog.get_by_label("Edit each summary").check()
    for box, text in zip(dialog.get_by_role("textbox").all(), ("MY-FIRST", "MY-SUMMARY"), strict=True):
        box.fill(text)
    expect(dialog).to_contain_text('turns 1, 2, starting "')
    expect(dialog).to_contain_text('"; 1 subagent')
    expect(dialog).to_contain_text("Files in the project stay as they are")
    press(dialog, "Move to trash")
    expect(alert(page, "turns 1, 2")).to_be_visible()
    api.say(session, "SAY Going on.")
    assert "MY-SUMMARY" in world.model.last_prompt()
    summaries = [row["data"]["summary"] for row in logs.rows(world.log(session)) if row["type"] == "compaction/summary"]
    assert [blocks[0]["text"] for blocks in summaries] == ["MY-FIRST", "MY-SUMMARY"]
    assert world.listed("--parent", session) == {}
