"""The course of every change: what is shown is what is done, by mouse or by keyboard alone."""

from playwright.sync_api import expect

from rig import browser
from rig.waiting import until
from tests.support.page_steps import alert, ask_to_delete, open_manager, plan_dialog, press, start

ROUTE = "**/api/dshkeep/sessions"


def tab_to(page, target):
    expect(target).to_be_enabled()
    for _ in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def hold(page, method):
    """Calls of that method wait in the returned list."""
    held = []
    page.route(
        ROUTE,
        lambda route: held.append(route) if route.request.post_data_json["method"] == method else route.fallback(),
    )
    return held


def first_of(page, held):
    until(lambda: page.wait_for_timeout(20) or held)
    return held.pop(0)


def test_a_double_click_asks_once_and_a_lost_reply_is_fetched_again_with_its_undo(world, api, page):
    session = start(world, api, "On screen")
    browser.open_session(page, session)
    page.get_by_role("button", name="Delete this session").dblclick(delay=60)
    dialog = plan_dialog(page)
    expect(dialog).to_contain_text("Moves “On screen”")
    page.get_by_role("button", name="Delete this session", include_hidden=True).dispatch_event("click")
    expect(dialog).to_have_count(1)

    applies = hold(page, "apply")
    page.route(
        "**/api/dshkeep/core",
        lambda route: (
            route.fulfill(json={"ok": True, "value": {"done": 3, "total": 8}})
            if route.request.post_data_json["method"] == "progress"
            else route.fallback()
        ),
    )
    press(dialog, "Move to trash")
    expect(dialog.get_by_role("progressbar")).to_have_attribute("value", "3")
    expect(dialog.get_by_role("status")).to_contain_text("3 / 8")
    expect(dialog.get_by_role("button", name="Close")).to_have_count(0)
    lost = first_of(page, applies)
    assert lost.fetch().json()["ok"]
    lost.abort()
    expect(dialog).to_contain_text("may have been made")
    assert session in world.trashed()
    press(dialog, "Try again")
    first_of(page, applies).continue_()
    press(alert(page, "Moved “On screen” to the trash"), "Undo")
    expect(browser.conversation(page, session)).to_contain_text("First words of On screen")


def test_cancel_while_planning_cancels_a_change_that_would_not_have_asked(world, ids, page, configure):
    configure(confirmBeforeDelete=False)
    plans, applies = hold(page, "plan"), hold(page, "apply")
    ask_to_delete(page, ids.spiller)
    press(plan_dialog(page), "Cancel")
    with page.expect_response(
        lambda response: response.request.method == "POST" and '"plan"' in response.request.post_data
    ):
        first_of(page, plans).continue_()
    expect(page.locator("body")).not_to_be_focused()
    page.wait_for_timeout(300)
    assert applies == []
    expect(plan_dialog(page)).to_have_count(0)


def test_the_keyboard_alone_deletes_undoes_and_reaches_every_tab_of_the_manager(world, ids, page):
    browser.reveal(page, ids.parent)
    tab_to(page, page.get_by_role("button", name="Session manager"))
    page.keyboard.press("Enter")
    manager = page.get_by_role("dialog", name="Session manager")
    tab_to(page, manager.get_by_label("Search titles"))
    page.keyboard.type("build")
    expect(manager.get_by_role("listbox").get_by_role("option")).to_have_count(2)
    tab_to(page, manager.get_by_role("listbox"))
    page.keyboard.press("Space")
    page.keyboard.press("Shift+ArrowDown")
    tab_to(page, manager.get_by_role("button", name="Delete…"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="Delete 2 sessions")).to_contain_text("Moves 2 sessions")
    expect(page.get_by_role("button", name="Move to trash")).to_be_focused()
    page.keyboard.press("Enter")
    expect(manager.get_by_role("listbox")).to_be_focused()
    assert {ids.source, ids.fork} <= world.trashed()
    tab_to(page, manager.get_by_role("button", name="Undo the last change"))
    page.keyboard.press("Enter")
    expect(manager.get_by_role("listbox").get_by_role("option")).to_have_count(2)

    controls = {
        "Search": "input",
        "Secrets": "button:enabled",
        "Disk usage": None,
        "Reclaim": None,
        "Doctor": "input",
        "Trash": ".dshkeep-history button",
        "Backups": "input",
    }
    for name, control in controls.items():
        tab_to(page, manager.get_by_role("tab", selected=True).first)
        page.keyboard.press("ArrowRight")
        expect(panel := manager.get_by_role("tabpanel", name=name)).to_be_visible()
        if control:
            tab_to(page, panel.locator(control).first)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Session manager")).to_be_focused()


def test_the_title_counts_as_the_body_does_and_the_entry_points_follow_their_settings(world, ids, page, configure):
    browser.open_session(page, ids.parent)
    manager = open_manager(page)
    expect(manager.get_by_role("listbox").get_by_role("option").first).to_be_visible()
    press(manager, "All")
    press(manager, "Delete…")
    expect(plan_dialog(page)).to_contain_text("Moves ")
    title = plan_dialog(page).get_by_role("heading").first.inner_text()
    assert title.endswith("and 3 subagents")
    expect(plan_dialog(page)).to_contain_text(f"Moves {title.removeprefix('Delete ')} (")
    press(plan_dialog(page), "Cancel")
    press(manager, "Close")

    opener, header = (page.get_by_role("button", name=name) for name in ("Session manager", "Delete this session"))
    configure(showManager=False)
    expect(opener).to_have_count(0)
    expect(header).to_be_visible()
    configure(showManager=True, showMenuItem=False)
    expect(opener).to_be_visible()
    expect(header).to_have_count(0)
    browser.open_menu(page, ids.parent)
    expect(page.get_by_role("menuitem", name="Rename")).to_be_visible()
    expect(page.get_by_role("menuitem", name="Delete session")).to_have_count(0)


def test_a_toast_says_that_a_file_in_the_way_was_not_restored(world, ids, page):
    before = {path for path in world.site.root.rglob("dsh-spill-*/**/*") if path.is_file()}
    world.change("rm", ids.spiller)
    taken = min(path for path in before if not path.exists())
    taken.parent.mkdir(parents=True, exist_ok=True)
    taken.write_text("Something else.")
    manager = open_manager(page, "Trash")
    manager.get_by_role("button", name="Undo: Deleted").first.click()
    toast = alert(page, "Not done: ")
    confirm = page.get_by_role("dialog", name="Restore").get_by_role("button", name="Restore", exact=True)
    expect(toast.or_(confirm).first).to_be_visible()
    if not toast.is_visible():
        confirm.click()
    expect(toast).to_contain_text("exists and differs")
    assert taken.read_text() == "Something else."
