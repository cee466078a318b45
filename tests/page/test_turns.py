"""Deleting a turn from the chat."""

from playwright.sync_api import expect

from rig import browser
from rig.model import call
from tests.support.page_steps import alert, press


def turn(page, number):
    return page.locator(f'[data-chat-turn="{number}"]:visible')


def ask_to_delete(page, number):
    turn(page, number).get_by_role("button", name="Delete turn").click()
    return page.get_by_role("dialog", name="Delete turn")


def test_a_turn_leaves_both_tabs_with_no_empty_row_and_the_draft_stays(world, api, new_tab):
    session = api.new(world.site.workspace("chat"), "Three turns")
    for name in "ABC":
        api.say(session, f"ASK-{name}\nSAY SAID-{name}")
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
    expect(draft).to_have_text("half a thought")
    second.get_by_role("tab", name="Trajectory").click()
    expect(second.get_by_text("SAID-C").first).to_be_visible()
    assert "-B" not in second.locator("body").inner_text()

    press(alert(first, "turn 2"), "Undo")
    expect(turn(first, 2).get_by_text("SAID-B", exact=True)).to_be_visible()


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
    for name in "BC":
        api.say(session, f"{'Much to say. ' * 200}\nSAY SAID-{name}")
    assert api.command(session, "/compact")["result"]["kind"] == "success"
    browser.open_session(page, session)
    dialog = ask_to_delete(page, 1)
    expect(dialog).to_contain_text("A summary covers")
    dialog.get_by_label("Keep the summary").check()
    expect(dialog).to_contain_text("It can go too.")  # No word of the command line's option.
    dialog.get_by_text("Also delete the notice").click()
    dialog.get_by_text("Also delete the subagent").click()
    dialog.get_by_label("Edit the summary").check()
    dialog.get_by_role("textbox", name="Summary").fill("MY-SUMMARY")
    expect(dialog).to_contain_text("turns 1, 2; 1 session")
    press(dialog, "Move to trash")
    expect(alert(page, "turns 1, 2")).to_be_visible()
    api.say(session, "SAY Going on.")
    assert "MY-SUMMARY" in world.model.last_prompt()
    assert world.listed("--parent", session) == {}
