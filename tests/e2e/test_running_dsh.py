"""DSH is running without the plugin: it holds the locks of open sessions, and its stores in memory."""

from rig import sample
from rig.sample import PROMPTS, REMINDER


def test_a_live_session_is_refused_until_dsh_stops(world, ids):
    with world.dsh() as api:
        api.say(ids.plain, "Still here.")
        assert [id for id, session in world.listed().items() if session["live"]] == [ids.plain]
        error = world.change("rm", ids.plain, status=1)["error"]
        assert error["code"] == "session-live"
        assert error["hint"]
        assert world.trashed() == set()
        assert world.continues(api, ids.plain, PROMPTS["plain"])
    world.change("rm", ids.plain)
    assert world.trashed() == {ids.plain}


def test_a_bulk_delete_skips_the_live_family_and_takes_the_rest(world, ids, everyone):
    with world.dsh() as api:
        api.say(ids.parent, "Still here.")
        result = world.change("rm", ids.parent, ids.plain, ids.pictured, status=1)
        assert result["applied"]
        assert [(each["id"], each["code"]) for each in result["plan"]["skipped"]] == [(ids.parent, "session-live")]
        assert api.sessions().keys() == everyone - {ids.plain, ids.pictured}


def test_store_edits_wait_for_dsh_to_stop_and_a_later_command_makes_them(world, ids, everyone):
    with world.dsh() as api:
        marks = world.marks()
        assert world.change("rm", ids.pinned, ids.archived)["pending"]
        assert api.sessions().keys() == everyone - {ids.pinned, ids.archived}
        assert world.marks() == marks
        api.pin(ids.plain)
        world.listed()
        assert world.is_marked(ids.pinned)
    world.listed()
    members = marks["members"] | {sample.NOTES: [ids.pictured]}
    assert world.marks() == {"members": members, "pinned": [ids.plain], "archived": [], "schedules": {}}


def test_an_undo_cancels_the_edits_that_were_waiting(world, ids):
    marks = world.marks()
    with world.dsh() as api:
        assert world.change("rm", ids.pinned, ids.archived)["pending"]
        world.change("undo")
        assert world.continues(api, ids.pinned, PROMPTS["pinned"])
    world.listed()
    assert world.marks() == marks


def test_marks_return_after_an_undo_under_a_dsh_that_never_knew_them(world, ids):
    marks = world.marks()
    world.change("rm", ids.pinned, ids.archived)
    with world.dsh() as api:
        assert world.change("undo")["pending"]
        assert {ids.pinned, ids.archived} <= api.sessions().keys()
        newer = api.new(world.site.workspace(sample.NOTES), "Newer")
        api.say(newer, "Hello.")
    world.listed()
    marks["members"][sample.NOTES].insert(0, newer)
    assert world.marks() == marks


def test_a_purge_exits_1_while_dsh_holds_the_schedule_and_is_completed_later(world, ids):
    with world.dsh():
        result = world.change("rm", ids.pinned, "--purge", status=1)
        assert "schedule.json" in str(result["unreached"])
    world.listed()
    assert world.holding(REMINDER) == world.holding(PROMPTS["pinned"]) == set()


def test_a_dsh_on_another_home_delays_nothing(world, blank, ids):
    with blank.dsh():
        assert world.change("rm", ids.pinned)["pending"] == []
    assert not world.is_marked(ids.pinned)
