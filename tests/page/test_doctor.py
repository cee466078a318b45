"""The Doctor tab."""

import shutil

from playwright.sync_api import expect

from rig import browser, logs
from tests.support.page_steps import open_manager, press


def test_a_log_is_repaired_and_a_project_moved_from_the_page(world, ids, api, page):
    header, *rows = logs.rows(log := world.log(ids.plain))
    logs.write(log, logs.framed(header, rows[:5] + rows[2:]))
    manager = open_manager(page, "Doctor")
    expect(manager).to_contain_text("DSH cannot open")
    press(manager, "Repair")
    press(page.get_by_role("dialog", name="Repair"), "Repair")
    expect(manager).to_contain_text("No damage found.")
    assert world.continues(api, ids.plain, "")
    manager.get_by_label("Old folder").fill(header["cwd"])
    manager.get_by_label("New folder").fill(str(new := world.site.workspace("elsewhere")))
    manager.get_by_label("Only these ids").fill(ids.plain)
    press(manager, "Move sessions…")
    plan = page.get_by_role("dialog", name="Move sessions")
    expect(plan).to_contain_text("Files in the project stay as they are")
    press(plan, "Move")
    expect(page.get_by_text("Moved 1 session")).to_be_visible()
    assert set(world.listed("--workspace", str(new))) == {ids.plain}

    manager.get_by_role("tab", name="Trash").click()
    manager.get_by_role("tab", name="Replaced").click()
    expect(manager.get_by_role("tab", name="Deleted (0)")).to_be_visible()
    manager.get_by_role("option").filter(has_text="move").click()
    press(manager, "Restore")
    expect(page.get_by_role("dialog", name="Restore")).to_contain_text("Take back: move")
    assert world.continues(api, ids.plain, "")


def test_the_sidebar_fills_again_after_a_repair(world, ids, new_tab):
    shutil.copytree(folder := world.folder(ids.plain), folder.with_name("copy-of"))
    manager = open_manager(page := new_tab(), "Doctor")
    expect(manager).to_contain_text("a second copy")
    expect(browser.row(page, ids.pinned)).to_have_count(0)
    press(manager, "Repair")
    press(page.get_by_role("dialog", name="Repair"), "Repair")
    expect(manager).to_contain_text("No damage found.")
    page.keyboard.press("Escape")
    browser.reveal(page, ids.pinned)
