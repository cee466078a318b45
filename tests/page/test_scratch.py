"""Isolation in the page."""

from playwright.sync_api import expect

from rig import browser
from rig.model import call
from rig.waiting import until
from tests.support.page_steps import ask_to_delete, open_settings, plan_dialog, press


def test_the_badge_the_folders_and_keeping_from_the_delete_dialog(world, api, page):
    session = api.new(project := world.site.workspace("fenced"), "Fenced")
    folder = project / ".dsh-scratch" / session
    open_settings(page)
    page.get_by_role("switch", name=f"Isolate {project}").click()
    press(page.get_by_role("dialog", name="Isolate"), "Isolate")
    until((project / ".dsh-isolate").exists)
    api.say(session, call("write", file_path=str(folder / "result.txt"), content="<b>the result</b>"))
    page.reload()
    open_settings(page)
    expect(page.get_by_role("list", name=str(project))).to_contain_text("1 file, 17 B")
    page.keyboard.press("Escape")

    browser.open_session(page, session)
    expect(page.get_by_role("button", name="Isolated")).to_be_visible()
    ask_to_delete(page, session)
    press(plan_dialog(page), "Keep files…")
    keeping = page.get_by_role("dialog", name="Keep files")
    expect(keeping).to_contain_text("+<b>the result</b>")
    press(keeping, "Copy 1 file into the project")
    press(keeping.last, "Copy")
    until((project / "result.txt").exists)
    press(plan_dialog(page), "Cancel")

    api.send(session, call("session_isolation", action="disable"))
    press(page, "Reject")
    until(lambda: not api.sessions()[session]["running"])
    assert (project / ".dsh-isolate").exists()
    api.command(session, "/permission danger-full-access")
    expect(page.get_by_role("button", name="Not fenced")).to_be_visible()
