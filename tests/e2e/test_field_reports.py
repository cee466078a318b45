"""Faults that users of similar tools have met, replayed against the real DSH."""

import json
import os
import shutil

import pytest

from rig import logs, oracle
from rig.sample import PROMPTS, TITLES
from tests.support.world import ids_of

OLD_SESSION = "session-aaaaaaaa-0000-4000-8000-000000000001"


def test_a_fork_opens_and_continues_after_its_source_is_purged(world, ids):
    world.change("rm", ids.source, "--purge")
    fork = world.listed()[ids.fork]
    assert (fork["kind"], fork["leftover"]) == ("fork", None)
    with world.dsh() as api:
        assert world.continues(api, ids.fork, PROMPTS["source"])


def test_subagents_whose_parent_is_gone_are_listed_as_orphans_and_can_be_deleted(world, ids, everyone, family):
    shutil.rmtree(world.folder(ids.parent))
    assert not ids.child.startswith("session-")
    orphans = world.listed("--orphans")
    assert {ids.child, ids.sibling} <= orphans.keys() <= family
    assert {session["leftover"] for session in orphans.values()} == {"orphan"}
    world.change("rm", "--orphans")
    assert world.loadable() == everyone - family


def test_an_id_that_dsh_escapes_works_in_every_command(blank):
    id = "im:room:7"
    with blank.sdk() as dsh:
        dsh.start_session(id).run("Who is on call tonight?")
    assert blank.folder("im~003Aroom~003A7").is_dir()
    before = blank.files()
    assert blank.listed().keys() == {id}
    assert id in blank.run("show", id).stdout
    for way_back in (["undo"], ["trash", "restore", id]):
        blank.change("rm", id)
        assert blank.trashed() == {id}
        assert not list(blank.home.glob("sessions/*/*"))
        blank.change(*way_back)
        assert blank.files() == before
    assert blank.loadable() == {id}
    blank.change("rm", "im:room")
    blank.change("trash", "purge", id)
    assert not blank.holding("on call tonight")


def test_a_migrated_session_goes_with_both_its_logs_and_does_not_come_back(blank, recorded_home):
    # DSH resumes a session only in a workspace that exists, so the recorded one moves into the site.
    workspace = blank.site.workspace("project")
    (recorded,) = recorded_home("0.1.5rc1").glob(f"sessions/*/{OLD_SESSION}/session.v3.jsonl.zstd")
    old = blank.home / "sessions" / logs.project_folder(workspace) / OLD_SESSION / recorded.name
    old.parent.mkdir(parents=True)
    was, now = (json.dumps(path).encode()[1:-1] for path in (logs.rows(recorded)[0]["cwd"], str(workspace)))
    logs.write(old, [frame.replace(was, now) for frame in logs.frames(recorded)])
    with blank.dsh() as api:
        api.say(OLD_SESSION, "After the upgrade.")
    assert old.exists()
    assert blank.log(OLD_SESSION).exists()

    before = blank.files()
    assert [session["format"] for session in blank.ask("ls")] == [4]
    blank.change("rm", OLD_SESSION)
    assert blank.loadable() == set()
    blank.change("undo")
    assert blank.files() == before


def append_unknown_row(log):
    row = {"type": "stranger/event", "seq": len(logs.rows(log)) - 1, "time": 1, "data": {}}
    logs.write(log, [*logs.frames(log), json.dumps(row).encode() + b"\n"])


@pytest.mark.parametrize(
    "damage",
    [
        append_unknown_row,
        lambda log: log.write_bytes(log.read_bytes() + b"junk after the last frame"),
        lambda log: log.write_bytes(b""),
    ],
    ids=["unknown row", "junk", "empty"],
)
def test_a_session_that_dsh_cannot_load_can_be_listed_and_deleted(world, ids, everyone, damage):
    folder = world.folder(ids.plain)
    damage(world.log(ids.plain))
    assert oracle.load(world.home).get(ids.plain, "hidden")
    assert world.listed().keys() == everyone
    assert ids_of(world.change("rm", ids.plain)["plan"]["items"]) == {ids.plain}
    assert not folder.exists()


@pytest.mark.parametrize(("release", "format"), [("0.1.1rc1", 0), ("0.1.2rc1", 0), ("0.1.5rc1", 3), ("0.2.1rc2", 4)])
def test_the_homes_of_every_release_are_listed_as_dsh_lists_them(blank, recorded_home, release, format):
    recorded_home(release, blank.home)
    listed = blank.listed()
    assert listed.keys() == set(oracle.ask(blank.home, "list").result)
    assert {session["format"] for session in listed.values()} == {format}
    for id, session in listed.items():
        (log,) = blank.folder(id).glob("*.zstd")
        titles = [row["data"]["title"] for row in logs.rows(log) if row["type"] == "session/title"]
        assert session["title"] == (titles[-1] if titles else None)


def test_an_uncompressed_log_is_read_and_one_from_the_future_is_named(blank):
    plain = {"id": "session-persistence-jsonl", "config": {"root": str(blank.home / "sessions"), "compression": "none"}}
    with blank.sdk(plain) as dsh:
        for name in ("present", "future"):
            dsh.start_session(f"session-{name}").run(f"Notes on the {name}")
    log = blank.folder("session-future") / "session.v4.jsonl"
    log.with_name("session.v5.jsonl").write_bytes(log.read_bytes().replace(b'"version":4', b'"version":5', 1))
    listed = blank.listed()
    assert (listed["session-present"]["title"], listed["session-present"]["problem"]) == ("Notes on the present", None)
    assert listed["session-future"]["format"] == 5
    assert listed["session-future"]["problem"]


def test_old_file_times_do_not_make_a_recent_conversation_old(world):
    for path in world.home.rglob("*"):
        os.utime(path, (1e9, 1e9))
    assert world.listed("--older-than", "30d") == {}


def test_viewing_an_old_conversation_does_not_make_it_recent(world, ids):
    world.backdate(ids.plain, days=100)
    rows = len(logs.rows(world.log(ids.plain)))
    with world.dsh() as api:
        api.open(ids.plain)
    assert len(logs.rows(world.log(ids.plain))) > rows
    assert [session["title"] for session in world.ask("ls", "--older-than", "30d")] == [TITLES["plain"]]


def test_first_use_on_a_home_of_old_sessions_removes_nothing(world, ids, everyone):
    for session in everyone:
        world.backdate(session, days=1000)
    before = world.files()
    assert world.listed("--older-than", "900d").keys() == everyone
    for command in (["ls", "--tree"], ["du"], ["show", ids.plain], ["history"], ["trash", "ls"]):
        world.run(*command)
    assert world.files() == before
