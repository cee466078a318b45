"""Settings, switches, diagnostics, and what the page does when a part of it fails."""

import psutil
from playwright.sync_api import expect

from rig import browser
from rig.waiting import until
from tests.support.page_steps import alert, ask_to_delete, open_settings, plan_dialog, press


def test_a_setting_takes_effect_in_another_tab_and_shows_on_the_plugins_page(ids, new_tab, configure):
    first, second = new_tab(), new_tab()
    browser.open_session(second, ids.parent)
    chip = second.get_by_role("button", name="Clean up subagents")
    expect(chip).to_be_visible()
    open_settings(first)
    first.get_by_role("switch", name="Subagent clean-up").click()
    expect(chip).to_have_count(0)
    press(second, "Plugins")
    second.get_by_role("button", name="View dshkeep").click()
    expect(second.get_by_role("switch", name="Subagent clean-up")).not_to_be_checked()
    expect(second.get_by_role("switch", name="Stop running work")).to_be_checked()


def test_diagnostics_show_the_host_and_miss_no_internal(world, web, page):
    open_settings(page)
    page.get_by_role("tab", name="Diagnostics").click()
    panel = page.get_by_role("tabpanel", name="Diagnostics")
    for fact in (
        str(world.home),
        f"DSH process {web.pid}",
        "Deleting open sessions",
        "Following changes without a reload",
    ):
        expect(panel).to_contain_text(fact)
    expect(panel).not_to_contain_text("missing")
    expect(panel).not_to_contain_text("lacks")


def test_a_components_views_follow_its_switch(api, ids, page):
    browser.open_session(page, ids.parent)
    browser.open_menu(page, ids.parent)
    item = page.get_by_role("menuitem", name="Delete session")
    expect(item).to_be_visible()
    api.rpc("pluginManager/setPluginEnabled", id="include:dshkeep-sessions", enabled=False)
    try:
        expect(item).to_have_count(0)
        expect(page.get_by_role("menuitem", name="Rename")).to_be_visible()
        expect(page.get_by_role("button", name="Clean up subagents")).to_be_visible()
    finally:
        api.rpc("pluginManager/setPluginEnabled", id="include:dshkeep-sessions", enabled=True)
    expect(item).to_be_visible()


def test_a_view_that_throws_shows_a_fault_line_and_can_be_tried_again(ids, page):
    browser.reveal(page, ids.parent)
    page.evaluate("""() => {
      const original = Number.prototype.toLocaleString;
      window.mend = () => { Number.prototype.toLocaleString = original; };
      Number.prototype.toLocaleString = () => { throw new Error("no digits today"); };
    }""")
    ask_to_delete(page, ids.parent)
    fault = alert(page, "dshkeep could not show this view: no digits today")
    expect(fault).to_be_in_viewport()
    page.evaluate("mend()")
    press(fault, "Try again")
    expect(plan_dialog(page)).to_contain_text("3 subagents")


def test_a_killed_engine_is_named_as_the_cause_and_trying_again_works(web, ids, page):
    ask_to_delete(page, ids.plain)
    dialog = plan_dialog(page)
    expect(dialog).to_contain_text("You can undo this")
    (engine,) = (child for child in psutil.Process(web.pid).children() if "dshkeep" in " ".join(child.cmdline()[1:]))
    engine.suspend()
    press(dialog, "Move to trash")
    with page.expect_request(lambda request: '"progress"' in (request.post_data or "")):
        expect(dialog).to_contain_text("Moving to the trash")
    engine.kill()
    expect(dialog).to_contain_text("dshkeep's engine stopped")
    expect(dialog.get_by_role("button", name="Open Diagnostics")).to_be_visible()
    ask = {"method": "status", "params": {}, "language": "en"}
    until(lambda: web.api.post("/api/dshkeep/core", ask)["ok"])
    press(dialog, "Try again")
    press(dialog, "Move to trash")
    expect(browser.row(page, ids.plain)).to_have_count(0)


def test_the_daily_backup_is_off_until_it_has_a_folder_and_its_failure_is_shown(world, page, configure):
    drive = world.site.root / "drive"
    open_settings(page)
    group = page.get_by_role("region", name="Backup", exact=True)
    expect(group.get_by_role("button")).to_have_count(0)
    group.get_by_role("textbox").fill(str(drive / "dsh"))
    group.get_by_role("textbox").press("Enter")
    group.get_by_role("button", name="Back up now").click()
    notice = page.get_by_role("region", name="The daily backup failed", include_hidden=True)
    expect(notice).to_contain_text("Is its drive plugged in?")
    drive.mkdir()
    group.get_by_role("button", name="Back up now").click()
    expect(group).to_contain_text("last success")
    expect(notice).to_have_count(0)
    assert list(drive.glob("dsh/sessions/*/*/session.v4.jsonl.zstd"))
