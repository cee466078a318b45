"""Pins and archive marks set from the terminal, while DSH runs."""

from playwright.sync_api import expect

from rig import browser
from rig.waiting import until
from tests.support.page_steps import own_workspace, start


def test_the_sidebar_follows_and_archiving_harms_nothing(world, ids, api, page):
    session = start(world, api, "To be tidied")
    busy = api.new(own_workspace(world), "Working")
    assert busy in world.listed("--empty") and session not in world.listed("--empty")
    api.send(busy, "HOLD")
    until(lambda: api.sessions()[busy]["running"])
    row, before = browser.reveal(page, session), world.marks()

    world.change("pin", session)
    expect(row.get_by_label("Pinned")).to_be_attached()
    result = world.change("archive", session, busy, ids.pinned, ids.plain, status=1)
    assert [each["code"] for each in result["plan"]["skipped"]] == ["archiving-stops-work", "archiving-ends-schedule"]
    assert not result["pending"]
    expect(row).to_have_count(0)
    assert world.marks() == before | {"archived": [*before["archived"], session, ids.plain]}

    world.change("undo")
    expect(row.get_by_label("Pinned")).to_be_attached()
    api.change("sessions", verb="unpin", ids=[session])
    expect(row.get_by_label("Pinned")).to_have_count(0)
    assert world.marks() == before and api.sessions()[busy]["running"]

    api.archive(session)
    expect(row).to_have_count(0)
    api.change("sessions", verb="unarchive", ids=[session])
    expect(row).to_be_visible()
    world.change("rm", busy, "--stop")
    assert world.continues(api, session, "First words of To be tidied.")
