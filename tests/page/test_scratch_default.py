"""The default workspace in the page: the one offer, and where a session's files went."""

from playwright.sync_api import expect

from rig import browser, host
from tests.support.conversations import write
from tests.support.default_workspace import default_workspace, furnish
from tests.support.page_steps import press


def test_isolation_is_offered_once_and_a_written_file_can_be_found(blank, chromium):
    default, patch = default_workspace(blank)
    furnish(default)
    blank.change("install")
    with host.web(blank.model, blank.site, [patch]) as web:
        browser.skip_welcome(api := web.api)
        api.rpc("workspace/initializeDefault")
        api.say(session := api.new(default, "Mine"), write("free.txt"))
        assert (default / "free.txt").exists()
        with browser.tab(chromium, web) as page:
            notice = page.get_by_role("region", name="Scratch isolation")
            browser.open_session(page, session)
            expect(notice).to_contain_text("scratch folder of its own?")
            press(notice, "Turn on isolation")
            press(page.get_by_role("dialog", name="Isolate"), "Isolate")
            expect(notice).to_have_count(0)

            api.say(session, write("note.txt", "NOTE-TEXT") + "\nSAY See [the note](note.txt).")
            expect(notice).to_contain_text("under .dsh-scratch")
            page.get_by_text("the note", exact=True).click()
            expect(page.get_by_text("NOTE-TEXT", exact=True)).to_be_visible()
            page.get_by_text("Edited note.txt").click()
            expect(page.get_by_text("Created in this turn")).to_be_visible()
            press(notice, "See and keep them…")
            expect(page.get_by_role("dialog", name="Keep files")).to_contain_text("note.txt")
            page.keyboard.press("Escape")
            press(notice, "Got it")
            expect(notice).to_have_count(0)
        (default / ".dsh-isolate").unlink()
        assert api.keep("scratch", "notices", session=session)["offer"] is None
