"""The Reclaim tab and retention, on a running DSH."""

import shutil

from playwright.sync_api import expect

from rig.waiting import until
from tests.support.attachments import aged
from tests.support.page_steps import alert, open_manager, open_settings, press


def test_reclaiming_takes_orphans_only_when_chosen_and_leaves_cited_images(world, ids, page):
    images = set(world.home.glob("attachments/v1/objects/*/*"))
    for path in images:
        path.chmod(0o600)
        aged(path, path.read_bytes())
    unused = aged(world.home / "attachments/v1/objects/ab" / ("ab" * 32))
    shutil.rmtree(world.folder(ids.parent))
    manager = open_manager(page)
    manager.get_by_role("tab", name="Reclaim").click()
    expect(manager).to_contain_text("Images and uploads that nothing cites")
    manager.get_by_label("Subagents whose parent is gone").check()
    press(manager, "Move to trash…")
    press(page.get_by_role("dialog", name="Clear away"), "Move to trash")
    expect(manager).to_contain_text("There is nothing to reclaim.")
    assert not unused.exists() and not world.listed("--orphans")
    world.change("undo")
    assert unused.exists() and all(path.exists() for path in images) and world.listed("--orphans")


def test_retention_shows_what_it_would_take_before_it_is_on(world, ids, api, page, configure):
    world.backdate(ids.archived, 40)
    open_settings(page)
    preview = page.get_by_role("region", name="Preview")
    expect(preview).to_contain_text("0 items would go to the trash")
    configure(retainArchivedDays=30)
    expect(preview).to_contain_text("1 item would go to the trash")
    api.keep("sessions", "keepHouse")
    assert not world.trashed()
    configure(retention=True)
    api.keep("sessions", "keepHouse")
    until(lambda: world.trashed() == {ids.archived})
    newest = world.ask("history")[0]
    assert (newest["verb"], newest["automatic"]) == ("retention", True)


def test_an_upload_is_deleted_from_the_pane_and_reclaiming_frees_for_good(world, api, page):
    session = api.new(world.site.workspace("project"), "With a report")
    api.say(session, "Read this.", api.upload(session, "report.pdf", b"figures"))
    (report,) = world.home.glob("attachments/v1/files/*/*/report.pdf")
    unused = aged(world.home / "attachments/v1/objects/cd" / ("cd" * 32), days=0)
    manager = open_manager(page)
    press(manager.get_by_role("option").filter(has_text="With a report"), "Read")
    press(manager, "Delete report.pdf")
    press(page.get_by_role("dialog", name="Delete upload"), "Move to trash")
    expect(manager).to_contain_text("report.pdf · deleted")
    assert not report.exists()
    world.change("undo")
    manager.get_by_role("tab", name="Reclaim").click()
    press(manager, "Delete permanently…")
    press(page.get_by_role("dialog", name="Delete permanently"), "Delete permanently")
    expect(alert(page, "Deleted for good:")).to_be_visible()
    expect(manager).not_to_contain_text("Images and uploads that nothing cites")
    assert report.exists() and not unused.exists() and not any(world.home.glob("dshkeep/trash/*/*cdcd*"))


def test_reclaiming_waits_for_the_users_word_when_most_sessions_are_missing(world, ids, page):
    for id, session in world.listed().items():
        if not session["live"] and id != ids.plain:
            shutil.rmtree(world.folder(id))
    manager = open_manager(page)
    manager.get_by_role("tab", name="Reclaim").click()
    expect(manager).to_contain_text("DSH still lists sessions")
    expect(manager.get_by_role("button", name="Move to trash…")).to_have_count(0)
    manager.get_by_label("I removed what is missing myself").check()
    press(manager, "Move to trash…")
    press(page.get_by_role("dialog", name="Clear away"), "Move to trash")
    expect(manager).to_contain_text("There is nothing to reclaim.")
    assert not world.is_marked(ids.archived)
