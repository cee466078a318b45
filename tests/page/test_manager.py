"""The session manager."""

import json
import shutil

from playwright.sync_api import expect

from rig import sample
from rig.waiting import until
from tests.support.page_steps import alert, open_manager, plan_dialog, press, reading_pane


def option(manager, text):
    return rows(manager).filter(has=manager.page.get_by_text(text, exact=True))


def rows(manager):
    return manager.get_by_role("listbox").get_by_role("option")


def narrow(manager, name, choice):
    manager.get_by_role("combobox", name=name, exact=True).select_option(label=choice)


def names(manager):
    return rows(manager).locator(".dshkeep-picker-name > :first-child").all_inner_texts()


def test_search_filters_and_order_narrow_the_list(world, ids, page):
    until(lambda: world.listed("--empty"))  # The page's new session reaches the disk a moment after the page loads.
    manager = open_manager(page)
    until(lambda: rows(manager).count() == len(world.listed()))
    listed = world.listed()
    assert not world.listed("--leftovers"), "the page's new, empty session is not a leftover"
    manager.get_by_label("Order").select_option("largest")
    expect(rows(manager).first).to_contain_text(max(listed.values(), key=lambda each: each["bytes"])["title"])
    narrow(manager, "Size", "Over 100 KiB")
    expect(rows(manager)).to_have_count(len(world.listed("--larger-than", "100KiB")))
    press(manager, "Clear the filters")
    for state in ("Pinned", "Archived"):
        narrow(manager, "State", state)
        expect(rows(manager)).to_contain_text([sample.TITLES[state.lower()]])
        expect(rows(manager)).to_have_count(1)
    narrow(manager, "State", "Empty")
    expect(rows(manager)).to_have_count(len(world.listed("--empty")))
    narrow(manager, "State", "Any state")
    narrow(manager, "Last active", "Over 7 days")
    expect(rows(manager)).to_have_count(0)
    narrow(manager, "Last active", "Last 24 hours")
    narrow(manager, "Kind", "Subagents")
    expect(rows(manager)).to_have_count(3)
    expect(option(manager, "card checker")).to_contain_text("From “payment auditor”")
    manager.get_by_label("Search titles").fill("  PAYMENT ")
    expect(rows(manager)).to_have_count(1)
    manager.get_by_label("Workspace").select_option(listed[ids.pinned]["workspace"])
    expect(manager).to_contain_text("No session matches.")
    manager.get_by_role("tab", name="Disk usage").click()
    expect(manager.get_by_role("region", name="Could be freed")).to_contain_text("Archived sessions")
    expect(manager.get_by_role("region", name="Largest sessions")).to_contain_text(sample.TITLES["spiller"])
    expect(manager.get_by_role("region", name="Largest attachments")).to_contain_text(sample.TITLES["pictured"])


def test_an_attachment_that_two_sessions_use_is_shown_apart_in_both(ids, api, page):
    api.fork(ids.pictured, "Same picture")
    shared = rows(open_manager(page)).filter(has_text="B shared")
    expect(shared).to_have_count(2)
    expect(shared.filter(has_text="Same picture")).to_be_visible()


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
    expect(reading_pane(page).get_by_role("button", name="Unarchive")).to_be_visible()
    api.rpc("session/cancel", request={"sessionId": ids.spiller})  # Last, since it reorders the list.


def test_a_reload_moves_nothing_under_the_pointer_or_the_cursor(world, ids, api, page):
    manager, title = open_manager(page), sample.TITLES["parent"]
    option(manager, title).hover()
    place, before = option(manager, title).bounding_box(), names(manager)
    page.mouse.down()
    page.mouse.up()
    api.say(ids.source, "SAY Now the newest.")
    world.change("rm", ids.pictured)
    expect(manager.get_by_text("No longer in this list")).to_be_visible()
    assert names(manager) == [name for name in before if name != sample.TITLES["pictured"]]
    assert option(manager, title).bounding_box() == place
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(manager.locator("[role=option][aria-current]")).to_contain_text(title)

    page.mouse.move(0, 0)
    expect(rows(manager).first).to_contain_text(sample.TITLES["source"])
    expect(manager.get_by_text("No longer in this list")).to_have_count(0)
    manager.get_by_role("listbox").press("Space")
    expect(manager.locator("[role=option][aria-selected=true]")).to_contain_text(title)

    # The second half of a double click does nothing if another row has come under it.
    rows(manager).nth(0).click()
    rows(manager).nth(1).hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(rows(manager).nth(0)).to_have_attribute("aria-current", "true")
    world.change("undo")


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
    manager.get_by_label("Search the trash").fill("CACHE")
    expect(rows(manager)).to_have_count(1)
    option(manager, sample.TITLES["fork"]).click()
    press(manager, "Restore")
    expect(manager).to_contain_text("Nothing here matches.")
    manager.get_by_label("Search the trash").clear()
    expect(rows(manager)).to_have_count(1)
    assert world.log(ids.fork).exists()
    press(manager, "Empty the trash…")
    press(plan_dialog(page), "Delete permanently")
    expect(manager).to_contain_text("The trash is empty.")
    manager.get_by_role("button", name="Undo: Restored").click()
    press(plan_dialog(page), "Move to trash")
    until(lambda: world.trashed() == {ids.fork})


def test_marks_are_set_and_undone_and_a_plan_of_several_asks_and_warns(world, ids, page, configure):
    configure(confirmBeforeDelete=False)
    manager, row = open_manager(page), sample.TITLES["plain"]
    for verb, tag, count in (("Pin", "Pinned", 1), ("Unpin", "Pinned", 0), ("Archive", "Archived", 1)):
        option(manager, row).click()
        manager.get_by_role("button", name=verb, exact=True).press("Enter")
        expect(option(manager, row).get_by_text(tag)).to_have_count(count)
        expect(manager.get_by_role("listbox")).to_be_focused()
    expect(alert(page, "Archived").get_by_role("button", name="Undo")).to_be_visible()
    assert world.listed()[ids.plain]["archived"]
    manager.get_by_role("button", name="Undo the last change").press("Enter")
    expect(option(manager, row)).not_to_contain_text("Archived")
    assert not world.listed()[ids.plain]["archived"]

    rows(manager).first.click()
    rows(manager).first.press("Shift+End")
    press(manager, "Delete…")
    top = plan_dialog(page).locator(".dshkeep-plan > :first-child")
    expect(top).to_contain_text("Check before you go on")
    expect(top).to_contain_text("pinned")
    press(plan_dialog(page), "Cancel")
    assert ids.pinned in world.listed()


def test_a_leftover_that_dsh_does_not_show_can_be_deleted(world, ids, page):
    shutil.rmtree(world.folder(ids.child))
    manager = open_manager(page)
    narrow(manager, "State", "On disk only")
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
