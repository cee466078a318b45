"""Erasing is judged by every byte on the disk, joined fragments included, and by the real DSH."""

import json
import re
import sqlite3
from pathlib import Path

import pytest

from rig import logs
from rig.api import Refused
from rig.model import call
from rig.waiting import until
from tests.support.conversations import compact, sent
from tests.support.plugins import faulty, spoil
from tests.support.world import plain_bytes

KEY = "k3y-0123456789abcdefghijklmnopqrstuv"


def traces(world, text):
    """Files with the string's start or end in them, also when a stream has split it."""
    files = {path for path in (*world.home.rglob("*"), *world.spills()) if path.is_file()}
    joined = {path: re.sub(rb'",\s*"', b"", plain_bytes(path)) for path in files}
    return {path for path, data in joined.items() if text[:12].encode() in data or text[-12:].encode() in data}


def test_one_erase_reaches_parent_child_fork_cache_schedule_spill_and_trash(blank):
    script = [
        f"Here is my precious key {KEY}{' and more' * 200}",
        call("bash", command=f"seq -f '{KEY} %g' 9000", description="Print it"),
        call("subagent", description="child", prompt=f"SAY The child saw {KEY}"),
        call("schedule_create", title="later", prompt=f"Use {KEY}", after_seconds=864_000),
        f"SAY Noted: {KEY}",
    ]
    with blank.plugged() as api:
        session = api.new(blank.site.workspace("project"), f"About {KEY}")
        api.say(session, "\n".join(script))
        api.say(session, f"Again {KEY}")
        forks = kept, trashed, busy = [api.fork(session, name) for name in ("Kept", "Trashed", "Busy")]
        blank.change("rm", trashed)
        blank.change("turn", "rm", session, str(len(blank.ask("turn", "ls", session))))
        api.send(busy, "HOLD")
        until(lambda: api.sessions()[busy]["running"])
        assert len(traces(blank, KEY)) > 10

        result = blank.erase(KEY, status=1)
        assert [(each["code"], each["id"]) for each in result["unreached"]] == [("session-working", busy)]
        api.rpc("session/cancel", request={"sessionId": busy})
        until(lambda: not api.sessions()[busy]["running"])
        assert "rotate" in json.dumps(blank.erase(KEY)["remarks"])
        assert api.titles()[session] == "About [erased]"
        blank.change("undo", "op-2")
        blank.change("undo", "op-1")
        for each in (session, *forks):
            assert KEY[:12] not in sent(blank, api, each)
        compact(api, kept)
    assert traces(blank, KEY) == set()
    assert len(blank.loadable()) == 5


@pytest.mark.parametrize("release", ["0.1.2rc1", "0.1.5rc1"])
def test_an_old_log_beside_the_new_one_is_erased_too_and_still_migrates(blank, recorded_home, release):
    recorded_home(release, blank.home)
    session, said = "session-aaaaaaaa-0000-4000-8000-000000000001", "first answer"
    with blank.dsh() as api:
        api.open(session)
    (old,) = (path for path in blank.folder(session).glob("*.zstd") if path != blank.log(session))
    count = len(logs.rows(old))
    blank.erase(said)
    assert traces(blank, said) == set() and len(logs.rows(old)) == count
    blank.log(session).unlink()
    with blank.dsh() as api:
        api.open(session)
    assert b"[erased]" in plain_bytes(blank.log(session))


def test_a_cleaned_upload_is_what_live_and_trashed_sessions_give_the_model(blank):
    with blank.plugged() as api:
        session = api.new(blank.site.workspace("project"), "Uploads")
        files = {"prod.env": f"TOKEN={KEY}\nDEBUG=1\n".encode(), f"{KEY}.bin": b"\0harmless"}
        api.say(session, "SAY Got them", *(api.upload(session, name, content) for name, content in files.items()))
        trashed = api.fork(session, "Trashed")
        blank.change("rm", trashed)
        blank.erase(KEY)
        assert traces(blank, KEY) == set() and not list(blank.home.rglob(f"*{KEY}*"))
        blank.change("undo", "op-1")
        for each in (session, trashed):
            given = re.findall(r"\((\d+) bytes, sha256:\w+\): [^/]*(/[^\"\\]+)", sent(blank, api, each))
            assert {Path(path).name: (Path(path).read_bytes(), int(size)) for size, path in given} == {
                "prod.env": (b"TOKEN=[erased]\nDEBUG=1\n", 23),
                "[erased].bin": (b"\0harmless", 9),
            }
        api.say(session, "SAY Again", api.upload(session, "prod.env", b"TOKEN=[erased]\nDEBUG=1\n"))
    assert len(blank.loadable()) == 2


def test_the_output_of_a_running_command_is_skipped_and_loses_no_line(blank):
    with blank.plugged() as api:
        project = blank.site.workspace("project")
        session = api.new(project, "Busy")
        (project / "key").write_text(KEY)
        script = "cat key; seq 40000; until [ -e go ]; do sleep 0.1; done; seq 40001 80000"
        api.send(session, call("bash", command=script, description="Count"))
        (output,) = until(lambda: [path for path in blank.spills() if b"\n40000\n" in path.read_bytes()])
        (skipped,) = blank.erase(KEY, status=1)["unreached"]
        assert (skipped["code"], skipped["id"], skipped["paths"]) == ("session-working", session, [str(output)])
        (project / "go").touch()
        until(lambda: not api.sessions()[session]["running"])
        blank.erase(KEY)
    assert output.read_text().split() == ["[erased]1", *map(str, range(2, 80001))]


def test_a_search_database_is_named_and_left(world):
    with sqlite3.connect(world.home / "search.db") as database:
        database.execute("create table hits as select ?", [KEY])
    database.close()
    before = (world.home / "search.db").read_bytes()
    assert [each["code"] for each in world.erase(KEY, status=1)["unreached"]] == ["erase-foreign"]
    assert (world.home / "search.db").read_bytes() == before


def test_the_page_s_plan_is_rechecked_and_a_host_that_fails_to_reload_is_reported(world, ids):
    with faulty(world) as api:
        api.say(ids.plain, f"Use {KEY}")
        digest = api.keep("sessions", "erasePlan", text=KEY)["digest"]
        api.say(ids.plain, f"Again {KEY}")
        with pytest.raises(Refused, match="stale-plan"):
            api.keep("sessions", "erase", text=KEY, digest=digest)
        spoil(api, "throw", "sessionController.resolveAgent")
        assert [each["code"] for each in world.erase(KEY)["remarks"]] == ["host-behind", "rotate-key"]
