"""What the dialog and the toast say that a change is about."""

import json

from playwright.sync_api import expect

from rig import swatches
from tests.support.page_steps import alert, ask_to_delete, plan_dialog, press, start


def test_attachments_are_not_sessions_and_a_partly_done_purge_says_so(world, api, page):
    session = start(world, api, "With files")
    api.say(session, "Look.", swatches.upload(7), api.upload(session, "notes.txt", b"notes"))
    (world.home / "saved by hand.txt").write_text(json.dumps({"id": session}))
    ask_to_delete(page, session)
    dialog = plan_dialog(page)
    press(dialog, "Delete permanently…")
    expect(dialog).to_contain_text("Deletes “With files” (")
    expect(dialog).not_to_contain_text("sessions permanently")
    press(dialog, "Delete permanently")
    expect(dialog.get_by_role("list", name="Not done")).to_be_visible()
    expect(alert(page, "Not done: ")).to_be_visible()
