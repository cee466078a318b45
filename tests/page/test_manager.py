"""The session manager."""

import json
import shutil

from playwright.sync_api import expect

from rig import sample
from rig.waiting import until
from tests.support.page_steps import open_manager, plan_dialog, press


def option(manager, text):
    return rows(manager).filter(has_text=text)


def rows(manager):
    return manager.get_by_role("listbox").get_by_role("option")


def test_search_filters_and_order_narrow_the_list(world, ids, page):
    manager = open_manager(page)
    until(lambda: rows(manager).count() == len(world.listed()))
    listed = world.listed()
    assert not world.listed("--leftovers"), "the page's new, empty session is not a leftover"
    manager.get_by_label("Order").select_option("largest")
    expect(rows(manager).first).to_contain_text(max(listed.values(), key=lambda each: each["bytes"])["title"])
    manager.get_by_label("Kind").select_option("subagent")
    expect(rows(manager)).to_have_count(3)
    manager.get_by_label("Search titles").fill("  PAYMENT ")
    expect(rows(manager)).to_have_count(1)
    manager.get_by_label("Workspace").select_option(listed[ids.pinned]["workspace"])
    expect(manager).to_contain_text("No session matches.")
    manager.get_by_role("tab", name="Disk usage").click()
    expect(manager.get_by_role("region", name="Could be freed")).to_contain_text("Archived sessions")
    expect(manager.get_by_role("region", name="Largest sessions")).to_contain_text(sample.TITLES["spiller"])
    expect(manager.get_by_role("region", name="Largest attachments")).to_contain_text(sample.TITLES["pictured"])


def test_select_all_leaves_out_what_is_pinned_or_running(world, ids, api, page):
    manager = open_manager(page)
    api.send(ids.spiller, "HOLD")
    expect(option(manager, sample.TITLES["spiller"])).to_contain_text("Running")
    press(manager, "All")
    expect(manager.get_by_role("option", selected=False).filter(has=page.locator(".dshkeep-picker-box"))).to_have_count(
        2
    )
    expect(manager).to_contain_text("Left out: 2")
    press(manager, "None")
    option(manager, "payment auditor").click()
    expect(manager.get_by_role("status")).to_contain_text("with 1 more subagent")
    for name, count in (("Team", 2), ("Whole family", 4), ("Subagents", 3)):
        press(manager, name)
        expect(manager.get_by_role("status")).to_contain_text(f"{count} selected")
    option(manager, sample.TITLES["archived"]).dblclick()
    expect(manager.get_by_role("button", name="Unarchive")).to_be_visible()
    api.rpc("session/cancel", request={"sessionId": ids.spiller})  # Last, since it reorders the list.


def test_delete_restore_purge_and_history_by_keyboard_and_mouse(world, ids, page):
    manager = open_manager(page)
    manager.get_by_label("Search titles").fill("build")
    expect(rows(manager)).to_have_count(2)
    manager.get_by_role("listbox").focus()
    page.keyboard.press("Space")
    page.keyboard.press("Shift+ArrowDown")
    press(manager, "Delete…")
    press(plan_dialog(page), "Move to trash")
    expect(rows(manager)).to_have_count(0)
    assert world.trashed() == {ids.source, ids.fork}

    manager.get_by_role("tab", name="Trash").click()
    option(manager, sample.TITLES["fork"]).click()
    press(manager, "Restore")
    expect(rows(manager)).to_have_count(1)
    assert world.log(ids.fork).exists()
    press(manager, "Empty the trash…")
    press(plan_dialog(page), "Delete permanently")
    expect(manager).to_contain_text("The trash is empty.")
    manager.get_by_role("button", name="Undo: Restored").click()
    press(plan_dialog(page), "Move to trash")
    until(lambda: world.trashed() == {ids.fork})


def test_a_leftover_that_dsh_does_not_show_can_be_deleted(world, ids, page):
    shutil.rmtree(world.folder(ids.child))
    manager = open_manager(page)
    manager.get_by_label("Kind").select_option("leftover")
    option(manager, "Parent is gone").click()
    press(manager, "Delete…")
    press(plan_dialog(page), "Move to trash")
    until(lambda: ids.grandchild in world.trashed())


def test_in_a_small_dark_window_a_range_is_selected_and_the_buttons_stay_in_view(new_tab):
    manager = open_manager(new_tab(theme="dark", size=(480, 420)))
    rows(manager).nth(0).click()
    rows(manager).nth(2).click(modifiers=["Shift"])
    expect(manager.get_by_role("status")).to_contain_text("3 selected")
    expect(manager.get_by_role("button", name="Delete…")).to_be_in_viewport(ratio=1)


def test_a_stuck_operation_is_shown_with_its_cause_and_can_be_given_up(world, ids, page):
    state = world.home / "dshkeep"
    record = {"id": "op-9", "verb": "restore", "time": 0, "sessions": [], "size": 0, "taken": [], "destroyed": []}
    record |= {"restored": ["op-8.1"], "sessions_root": "sessions", "storages_root": "storages"}
    for path, text in (("trash/op-8/manifest.json", "{"), ("journal/op-9.committed.json", json.dumps(record))):
        (state / path).parent.mkdir(parents=True, exist_ok=True)
        (state / path).write_text(text)
    manager = open_manager(page)
    manager.get_by_role("tab", name="Trash").click()
    press(manager, "Give up: Restored")
    dialog = page.get_by_role("dialog", name="Give up: Restored")
    expect(dialog).to_contain_text("manifest.json")
    assert list(state.glob("journal/*"))
    press(dialog, "Give up")
    expect(manager).to_contain_text("Given up")
    assert not list(state.glob("journal/*"))
