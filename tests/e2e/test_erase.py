"""Erasing is judged by every byte on the disk, joined fragments included, and by the real DSH."""

import json
import re
import sqlite3

import pytest

from rig import logs
from rig.model import call
from rig.waiting import until
from tests.e2e.test_turns import compact, sent
from tests.e2e.world import plain_bytes

KEY = "k3y-0123456789abcdefghijklmnopqrstuv"


def traces(world, text):
    """Files with the string's start or end in them, also when a stream has split it."""
    files = {path for path in (*world.home.rglob("*"), *world.spills()) if path.is_file()}
    joined = {path: re.sub(rb'",\s*"', b"", plain_bytes(path)) for path in files}
    return {path for path, data in joined.items() if text[:12].encode() in data or text[-12:].encode() in data}


def test_one_erase_reaches_parent_child_fork_cache_schedule_spill_and_trash(blank):
    """Field report 24."""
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
        api.send(busy, "SLEEP 60")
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
    """Field report 8."""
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


def test_an_upload_and_a_search_database_are_named_and_left(world):
    (upload := world.home / "attachments/v1/file-objects/ab" / ("ab" * 32)).parent.mkdir(parents=True)
    upload.write_text(KEY)
    with sqlite3.connect(world.home / "search.db") as database:
        database.execute("create table hits as select ?", [KEY])
    database.close()
    assert {each["code"] for each in world.erase(KEY, status=1)["unreached"]} == {"erase-upload", "erase-foreign"}
    assert upload.read_text() == KEY
