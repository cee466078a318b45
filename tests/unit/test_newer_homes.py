"""What a newer DSH wrote is listed and named, and blocks only the changes that would have to understand it."""

import hashlib
import json
import os
import sys

import pytest

from dshkeep.dsh.home import project_name
from dshkeep.dsh.log.rules import KNOWN_TYPES
from rig import logs
from tests.support.documents import codes, run
from tests.support.made import CWD, NOW, frame, row, snapshot
from tests.support.rows import append, turn

KEY = "sk-4f9c2e7a1b8d4036a5c7e9f1b3d5a7c9"


def listed(cli):
    return {each["id"]: each for each in run(cli, "ls")}


def fork(made, source, id, at):
    """As DSH 0.2.2 does: the source's rows, then a marker with the last one's time, under a header with no parent."""
    header, *rows = logs.rows(source)
    (log := source.parent.with_name(id) / source.name).parent.mkdir()
    marker = row("session/end-seed", len(rows), rows[-1]["time"], inherited=True)
    log.write_bytes(frame(header | {"id": id, "isSeeded": True, "createdAt": at}) + frame(*rows, marker))
    return log


def seen(made, *more_types, time=NOW + 1):
    (folder := made.home.state / "seen").mkdir(parents=True, exist_ok=True)
    record = {"profile": "web", "time": time, "home": str(made.root), "event_types": [*KNOWN_TYPES, *more_types]}
    record["dsh_version"] = "0.2.1-rc.2"
    (folder / "web.json").write_text(json.dumps(record))


# Stores


def task(target, *involved):
    return {"record": {"prompt": "remind"}, "target": target, "involvedSessionIds": list(involved), "status": "active"}


def test_schedules_of_version_2_go_with_the_session_that_they_wake_and_come_back(made, cli):
    tasks = {
        "old-row": {"sessionId": "alpha", "record": {"prompt": "remind"}},
        "wakes": task({"kind": "session", "sessionId": "alpha"}, "alpha"),
        "once": task({"kind": "new_once", "sessionId": "alpha", "create": {}}),
        "made-by-alpha": task({"kind": "session", "sessionId": "beta"}, "alpha", "beta") | {"sessionId": "alpha"},
        "nobody's": task({"kind": "new", "create": {}}, "alpha"),
    }
    made.rich().write("schedule", 2, None, {"tasks": tasks})
    before = made.state()
    assert run(cli, "rm", "alpha")["plan"]["items"][0]["schedules"] == 3
    assert list(made.read("schedule")["tables"]["tasks"]) == ["made-by-alpha", "nobody's"]
    run(cli, "undo")
    assert made.state() == before
    (made.home.storages / "schedule.json").write_bytes(before[made.home.storages / "schedule.json"])
    run(cli, "rm", "alpha")
    (made.home.storages / "schedule.json").unlink()
    run(cli, "undo")
    assert made.read("schedule")["unit"]["version"] == 2


@pytest.mark.parametrize("name", ["schedule", "workspace"])
def test_a_store_of_an_unknown_version_stops_only_the_sessions_in_it_and_is_never_written(made, cli, name):
    made.rich().session("unmentioned", text=KEY)
    made.write(name, 9, None, {"anything": [{"owner": "beta", "note": KEY}]})
    raw = (path := made.home.storages / f"{name}.json").read_bytes()
    result = run(cli, "rm", "unmentioned", "beta", status=1)
    assert [(each["code"], each["id"]) for each in result["plan"]["skipped"]] == [("in-unknown-store", "beta")]
    assert made.ids() >= {"beta"} and "unmentioned" not in made.ids()
    run(cli, "undo")
    run(cli, "gc")
    assert "store-version" in codes(cli("doctor", "--json").document["notes"])
    assert codes(json.loads(cli("erase", "--yes", "--json", typed=KEY).stdout)["unreached"]) == ["store-version"]
    run(cli, "rm", "unmentioned", "--purge")
    assert path.read_bytes() == raw


def test_marks_wait_while_their_store_has_an_unknown_version(made, cli):
    before = made.rich().read("schedule")
    run(cli, "rm", "alpha")
    known = (path := made.home.storages / "schedule.json").read_bytes()
    made.write("schedule", 9, None, {})
    assert "marks-wait" in codes(run(cli, "undo")["plan"]["remarks"])
    assert "alpha" in made.members() and made.read("schedule")["tables"] == {}
    path.write_bytes(known)
    run(cli, "ls")
    assert made.read("schedule") == before


def test_a_cache_of_a_newer_version_is_dropped_rather_than_edited(made, cli):
    made.session("alpha", "a title made from the prompt")
    made.cache("alpha").write_text(made.cache("alpha").read_text().replace('"version": 7', '"version": 8'))
    run(cli, "turn", "rm", "alpha", "1")
    assert not made.cache("alpha").exists()


# Rows


def with_row(made, kind, **more):
    """Two turns, the second with a row of this type."""
    return append(made.session("alpha"), turn(2, 4, "second", row(kind, 0, note=KEY, key=KEY) | more))


def test_a_row_that_the_host_knows_is_no_damage_and_keeps_its_bytes(made, cli, tmp_path):
    log = with_row(made, "quiz/asked")
    seen(made, "quiz/asked")
    stranger = logs.rows(log)[7]
    assert run(cli, "doctor")["fixable"] == run(cli, "doctor", "--fix", "alpha")["plan"]["items"] == []
    assert run(cli, "turn", "rm", "alpha", "2", status=1)["error"]["code"] == "turn-has-unknown-rows"
    run(cli, "turn", "rm", "alpha", "1")
    run(cli, "mv", CWD, tmp_path)
    (moved,) = made.home.sessions.glob("*/alpha/*.zstd")
    assert logs.rows(moved)[7] == stranger
    assert cli("erase", "--yes", typed=KEY).returncode == 0
    assert logs.rows(moved)[7] == stranger | {"data": {"note": "[erased]", "key": "[erased]"}}


def test_a_new_kind_of_message_does_not_block_the_deletion_of_another_turn(made, cli):
    log = with_row(made, "tool/hint", surfaceOp="append")
    summary = turn(3, 8, "third")
    summary[1] |= {"surfaceOp": {"op": "replace", "startSeq": 5, "endSeq": 6}, "sourceEventSeqs": [5, 6]}
    append(log, summary)
    before = logs.rows(log)[5:]
    run(cli, "turn", "rm", "alpha", "1")
    assert logs.rows(log)[5:] == before


@pytest.mark.parametrize(("kind", "more"), [("plugin:timeline/report", {"ignorable": True}), ("team/mode", {})])
def test_a_row_that_can_stay_without_its_turn_is_named_when_that_goes(made, cli, kind, more):
    with_row(made, kind, **more)
    assert codes(run(cli, "turn", "rm", "alpha", "2")["plan"]["remarks"]) == ["unknown-rows-stay"]


@pytest.mark.parametrize(
    ("kind", "host_seen_after", "group", "code"),
    [
        ("team/mode", None, None, None),
        ("team/mode", 1, "notes", "newer-rows"),
        ("quiz/asked", None, "notes", "unknown-rows"),
        ("quiz/asked", -1, "notes", "unknown-rows"),
        ("quiz/asked", 1, "unfixable", "unknown-rows-refused"),
        ("plugin:quiz/asked", None, "fixable", "rows-made-ignorable"),
    ],
)
def test_only_what_is_surely_a_plugins_row_is_mended_unasked(made, cli, kind, host_seen_after, group, code):
    log = with_row(made, kind)
    if host_seen_after:
        seen(made, time=NOW + host_seen_after)
    raw = log.read_bytes()
    report = cli("doctor", "--json")
    found = {(name, each["code"]) for name, remarks in report.document.items() for each in remarks}
    assert found - {("notes", "project-gone")} == ({(group, code)} if code else set())
    assert report.returncode == (group in ("fixable", "unfixable"))
    assert cli("doctor", "alpha", "--json").document == report.document
    cli("doctor", "--fix", "--yes")
    assert (log.read_bytes() == raw) == (group != "fixable")
    run(cli, "doctor", "--fix", "alpha")
    assert [each.get("ignorable") for each in logs.rows(log) if each["type"] == kind] == [True if code else None]


def test_a_damaged_log_with_unknown_rows_is_renumbered_only_by_name_and_keeps_what_the_host_knows(made, cli):
    log = append(with_row(made, "quiz/asked"), turn(3, 20, "after a gap"))
    other = append(made.session("beta"), turn(2, 20, "after a gap", row("team/mode", 0, enabled=True)))
    seen(made, "quiz/asked", "team/mode")
    raw = log.read_bytes()
    assert codes(run(cli, "doctor", "--fix", status=1)["plan"]["skipped"]) == ["repair-past-unknown-rows"]
    assert log.read_bytes() == raw
    run(cli, "doctor", "--fix", "alpha")
    assert not any("ignorable" in each for each in (*logs.rows(log), *logs.rows(other)))
    assert run(cli, "doctor")["fixable"] == []


def test_a_move_follows_the_row_that_sets_the_workspace_and_stops_at_one_that_might(made, cli, tmp_path):
    append(made.session("alpha"), [row("workspace-root/change", 4, cwd=f"{CWD}/sub")])
    append(made.session("beta"), [row("place/pinned", 4, where={"root": CWD})])
    plan = run(cli, "mv", CWD, tmp_path, status=1)["plan"]
    assert (codes(plan["skipped"]), codes(plan["remarks"])) == (["move-past-unknown-rows"], ["rows-follow-move"])
    assert listed(cli)["beta"]["workspace"] == CWD
    (moved,) = made.home.sessions.glob("*/alpha/*.zstd")
    assert logs.rows(moved)[5]["data"] == {"cwd": f"{tmp_path.resolve()}/sub"}


def test_a_subagents_task_is_found_and_listed_without_its_prefix(made, cli):
    rows = turn(2, 4, "count the otters")
    rows[1]["data"]["source"] = {"kind": "agent-message", "form": "relay", "senderSessionId": "alpha"}
    rows[1]["data"]["content"].insert(0, {"type": "text", "text": "Agent lead sent a message: "})
    append(made.session("child", parent="alpha"), rows)
    assert [hit["excerpt"] for hit in run(cli, "search", "otters")] == ["count the otters"]
    run(cli, "search", "sent a message", status=1)
    assert cli("turn", "ls", "child", "--json").document[1]["prompt"] == "count the otters"


# Forks


@pytest.fixture
def line(made):
    """A source that cites a spill, its fork, that fork's fork, a later fork of the source, and a stranger."""
    made.session("stranger")
    notice = row("plugin:demo/output", 0, text=f"full output: {made.spill('source')}") | {"ignorable": True}
    source = append(made.session("source"), turn(2, 4, "shared words", notice))
    first = append(fork(made, source, "first", NOW + 10), turn(3, 9, "own words", time=NOW + 20))
    fork(made, first, "second", NOW + 30)
    fork(made, append(source, turn(3, 8, "later words", time=NOW + 40)), "later", NOW + 50)


def test_a_fork_whose_header_names_no_source_is_listed_under_it(line, cli):
    assert {id: (each["kind"], each["parent"]) for id, each in listed(cli).items()} == {
        "stranger": ("session", None),
        "source": ("session", None),
        "first": ("fork", "source"),
        "second": ("fork", "first"),
        "later": ("fork", "source"),
    }


def test_doctor_notes_the_forks_that_an_older_dsh_may_refuse(line, made, cli):
    assert codes(run(cli, "doctor")["notes"]) == ["project-gone"]
    seen(made)
    assert codes(run(cli, "doctor")["notes"]).count("newer-fork") == 3


def test_relatives_are_named_and_keep_their_spills_whoever_goes_first(line, made, cli):
    def copies(*command):
        return {each["id"] for each in run(cli, *command)["plan"]["copies"]}

    spill = made.spill("source")
    assert copies("turn", "rm", "source", "2") == {"first", "second", "later"}
    run(cli, "undo")
    assert copies("rm", "source", "--purge") == {"first", "second", "later"}
    run(cli, "rm", "later")
    assert copies("turn", "rm", "second", "2") == {"first", "later"}
    run(cli, "undo")
    assert copies("rm", "first", "second", "--purge") == {"later"}
    assert spill.exists()
    assert copies("trash", "purge", "later") == set()
    assert not spill.exists()


# SQLite


@pytest.fixture
def database(made):
    """`born` has only its lock, `imported` a stale log, `unmarked` no marker yet, and `bare` no folder."""
    made.rich()
    (folder := made.home.sessions / ".segments").mkdir()
    (folder / "sessions.sqlite").write_bytes(b"SQLite format 3\0" + KEY.encode())
    made.session("imported", text=KEY)
    for id in ("born", "unmarked", "bare"):
        (log := made.session(id)).unlink()
    (log.parent / "session.lock").unlink(), log.parent.rmdir()
    made.session("helper-of-born", parent="born")
    for id in ("born", "imported", "bare"):
        marker = {"id": id, "database": str(folder / "sessions.sqlite")}
        (folder / f"{hashlib.sha256(id.encode()).hexdigest()}.json").write_text(json.dumps(marker))
    made.registry(["alpha", "bystander", "beta", "born", "imported", "unmarked", "bare"], pinned=["born"])
    made.schedules("born")
    return ["bare", "born", "imported", "unmarked"]


def test_sqlite_sessions_are_listed_with_their_titles_and_never_changed_or_collected(database, made, cli, tmp_path):
    sessions, before = listed(cli), made.state()
    assert sorted(id for id, each in sessions.items() if each["problem"] == "sqlite") == database
    assert all(sessions[id]["title"] == f"title of {id}" for id in database)
    assert not any(each["leftover"] for each in sessions.values())
    for id in database:
        for command in (("rm", id), ("turn", "rm", id, "1"), ("image", "offload", id, "--all")):
            assert run(cli, *command, status=1)["error"]["code"] == "in-sqlite"
        assert run(cli, "mv", CWD, tmp_path, id, status=1)["error"]["code"] == "in-sqlite"
        assert codes(run(cli, "doctor", "--fix", id, status=1)["plan"]["skipped"]) == ["in-sqlite"]
    run(cli, "gc", "--orphans")
    run(cli, "doctor", "--fix")
    assert made.state() == before


def test_search_purge_and_erase_say_that_they_cannot_reach_sqlite(database, made, cli):
    theirs = snapshot(made.home.sessions / ".segments", *made.home.sessions.glob("*/imported"))
    assert cli("search", "anything").stderr.count("is in DSH's SQLite store") == len(database)
    assert "sqlite-unchecked" in codes(run(cli, "rm", "beta", "--purge")["plan"]["remarks"])
    erased = cli("erase", "--yes", "--json", typed=KEY)
    assert erased.returncode == 1 and {"sqlite-store", "erase-beside-sqlite"} <= set(
        codes(erased.document["unreached"])
    )
    assert snapshot(made.home.sessions / ".segments", *made.home.sessions.glob("*/imported")) == theirs


def test_a_delete_spares_and_names_what_a_session_in_sqlite_may_need(database, made, cli):
    spill = made.spill("beta")
    assert codes(run(cli, "rm", "beta")["plan"]["remarks"]) == ["sqlite-keeps-spills"] and spill.exists()
    assert codes(run(cli, "rm", "helper-of-born")["plan"]["remarks"]) == ["parent-keeps-listing"]


def test_a_purge_is_not_done_while_sqlite_holds_the_session(made, cli):
    made.session("alpha")
    run(cli, "rm", "alpha")
    (folder := made.home.sessions / ".segments").mkdir()
    (folder / f"{hashlib.sha256(b'alpha').hexdigest()}.json").write_text('{"id": "alpha", "database": ""}')
    assert codes(run(cli, "trash", "purge", "--all", status=1)["unreached"]) == ["sqlite-remains"]


# Other places and systems


def test_converted_documents_go_and_return_with_their_session(made, cli):
    made.session("alpha")
    folder = made.root / "office-kit/outputs" / f"session-{hashlib.sha256(b'alpha').hexdigest()[:24]}" / "1"
    folder.mkdir(parents=True)
    (folder / "report.pdf").write_text("converted")
    run(cli, "rm", "alpha")
    assert not folder.parent.exists()
    run(cli, "undo")
    assert (folder / "report.pdf").read_text() == "converted"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links, and a system without drive letters")
class TestOtherSystems:
    def test_a_folder_under_another_spelling_of_its_name_is_not_misplaced(self, made, cli):
        """A link stands in for a file system that ignores case."""
        project = made.session("alpha").parents[1]
        project.rename(lower := project.with_name(project.name.upper()))
        os.symlink(lower, project)
        assert run(cli, "doctor")["fixable"] == []

    def test_a_workspace_is_the_same_under_any_spelling_on_macos(self, monkeypatch):
        from dshkeep.operations.common.workspaces import workspace_key

        monkeypatch.setattr(sys, "platform", "darwin")
        assert workspace_key("/Gone/Caf\u00e9") == workspace_key("/gone/cafe\u0301")

    def test_sessions_from_windows_are_named_as_unlisted_until_they_are_moved(self, made, cli, tmp_path):
        made.session("alpha", cwd="C:\\work\\demo")
        assert codes(run(cli, "doctor", status=1)["unfixable"]) == ["foreign-workspace"]
        run(cli, "mv", "c:/work/demo", tmp_path)
        assert (made.home.sessions / project_name(str(tmp_path.resolve())) / "alpha").is_dir()
        assert run(cli, "doctor")["unfixable"] == []


def test_moved_sessions_keep_their_order(made, cli, tmp_path):
    made.rich().registry(order := ["bystander", "alpha", "beta"])
    run(cli, "mv", CWD, tmp_path)
    assert [each["sessionIds"] for each in made.read("workspace")["tables"]["workspaces"].values()] == [order]
