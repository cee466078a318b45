import json
import os
import shutil
import sqlite3

import pytest

from dshkeep.dsh.lock import semaphore_name
from dshkeep.engine.apply import apply
from dshkeep.engine.recovery import recover
from dshkeep.errors import Problem
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.undo import history
from tests.support.changes import purge, restore, rm, trashed, undo
from tests.support.machine import opened, posix_only
from tests.support.made import DAY, NOW, Made, frame, row, snapshot
from tests.support.rows import append_bytes


@pytest.fixture
def family(made):
    made.logs = {"root": made.session("root"), "fork": made.session("fork", fork_of="root")}
    for id, parent in {"left": "root", "right": "root", "deep": "left", "forks-child": "fork"}.items():
        made.logs[id] = made.session(id, parent=parent)
    return made


@pytest.mark.parametrize(
    ("id", "options", "gone"),
    [
        ("root", {}, {"root", "left", "right", "deep"}),
        ("left", {}, {"left", "deep"}),
        ("left", {"team": True}, {"left", "right", "deep"}),
        ("deep", {"family": True}, {"root", "left", "right", "deep"}),
        ("forks-child", {"family": True}, {"fork", "forks-child"}),
        ("fork", {"team": True}, {"fork", "forks-child"}),
    ],
)
def test_subagents_go_with_their_parent_and_forks_never_do(family, id, options, gone):
    rm(family, id, **options)
    assert family.ids() == family.logs.keys() - gone


def test_a_delete_takes_every_belonging_and_undo_returns_the_same_bytes(made):
    made.rich()
    (made.home.caches / ".0a1b.tmp").write_bytes(made.cache("child").read_bytes()[:-20].replace(b"%d" % NOW, b"7"))
    made.session("child", parent="alpha", days_old=3)
    (made.home.caches / ".2c3d.tmp").write_bytes(made.cache("child").read_bytes()[:-20])
    before = made.state()
    rm(made, "alpha")
    assert not [path for path, data in made.state().items() if b"alpha" in data or "alpha" in path.name]
    assert [path.name for path in made.home.caches.glob(".*")] == [".0a1b.tmp"]
    undo(made)
    assert made.state() == before
    assert trashed(made) == []


def test_an_old_format_comes_back_without_a_lock_file_of_ours(made):
    made.session("old", version=0)
    before = made.state()
    rm(made, "old")
    undo(made)
    assert made.state() == before


def test_unknown_keys_in_the_stores_survive(made):
    registry = made.rich().read("workspace")
    registry["later"] = registry["global"]["later"] = {"half": "\ud83d", "big": 2**70}
    registry["tables"]["workspaces"]["w"]["colour"] = "红"
    (made.home.storages / "workspace.json").write_text(json.dumps(registry))
    rm(made, "beta")
    registry["tables"]["workspaces"]["w"]["sessionIds"].remove("beta")
    registry["global"]["archivedSessionIds"] = []
    assert made.read("workspace") == registry


def test_undo_merges_with_what_dsh_wrote_since(made):
    rm(made.rich(), "alpha")
    made.registry(["new", "bystander"], pinned=["new"])
    made.schedules("new")
    undo(made)
    assert made.members() == ["new", "alpha", "bystander"]
    assert made.read("workspace")["global"]["pinnedSessionIds"] == ["new", "alpha"]
    assert set(made.read("schedule")["tables"]["tasks"]) == {"task-new", "task-alpha"}


@pytest.mark.parametrize("newcomer", [{"text": "another"}, {"cwd": "/elsewhere"}, {"version": 3}])
def test_undo_never_overwrites_or_doubles_a_session(made, newcomer):
    made.session("one")
    rm(made, "one")
    made.session("one", **newcomer)
    before = made.state()
    with pytest.raises(Problem, match="session-exists"):
        undo(made)
    assert (made.state(), trashed(made)) == (before, ["one"])


def test_a_file_in_the_way_is_kept_and_ours_stays_in_the_trash(made):
    made.session("one")
    rm(made, "one")
    made.cache("one").write_text("newer")
    assert [problem.code for problem in undo(made).unreached] == ["file-in-the-way"]
    assert (made.ids(), made.cache("one").read_text(), trashed(made)) == ({"one"}, "newer", ["one"])


def test_a_compressed_log_does_not_return_to_a_plain_store(made):
    made.session("one")
    rm(made, "one")
    made.session("two", plain=True)
    with pytest.raises(Problem, match="other-compression"):
        undo(made)


def test_restoring_a_subagent_brings_back_the_parent_it_needs(family):
    rm(family, "root")
    restore(family, "deep")
    assert family.ids() == family.logs.keys()


def test_repeated_undo_walks_back_and_stops_at_a_purge(family):
    rm(family, "forks-child", purge=True)
    rm(family, "deep")
    rm(family, "right")
    assert [undo(family).plan.undoes for _ in range(2)] == ["op-3", "op-2"]
    with pytest.raises(Problem, match="cannot-undo"):
        undo(family)
    assert [entry.state for entry in history(family.store())][2:] == ["undone", "undone", "permanent"]
    undo(family, "5")
    assert trashed(family) == ["deep"]


def test_a_copied_home_restores_into_itself(made, tmp_path):
    made.session("one")
    rm(made, "one")
    shutil.copytree(made.root, tmp_path / "copy" / "home")
    undo(copy := Made(tmp_path / "copy"))
    assert (copy.ids(), made.ids(), trashed(made)) == ({"one"}, set(), ["one"])


def test_a_filter_spares_pinned_and_open_sessions_with_their_subagents(family):
    family.registry(["root", "fork"], pinned=["root"])
    family.session("plain")
    with opened(family.logs["fork"]):
        outcome = rm(family, filters=Filters(title="TITLE  of"))
    assert trashed(family) == ["plain"]
    assert [each.details["id"] for each in (*outcome.plan.spared, *outcome.plan.skipped)] == ["root", "fork"]
    assert not outcome.complete


def test_an_open_subagent_keeps_its_whole_family(family):
    with opened(family.logs["deep"]), pytest.raises(Problem, match="session-live"):
        rm(family, "root")
    assert family.ids() == family.logs.keys()


def test_a_newer_format_is_refused(family):
    family.session("deep", parent="left", version=5)
    with pytest.raises(Problem, match="newer-format"):
        rm(family, "root")


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda made: made.session("late", parent="root"),
        lambda made: append_bytes(made.logs["root"], frame(row("turn/end", 4, NOW + 5))),
        lambda made: made.registry(["root"], pinned=["root"]),
    ],
)
def test_a_plan_that_would_now_do_something_else_is_refused(family, meanwhile):
    def planner(store):
        return Remove(("root",)).plan(store)

    shown = planner(store := family.store())
    meanwhile(family)
    before = family.state()
    with pytest.raises(Problem, match="stale-plan"):
        apply(store, planner, shown.digest)
    assert family.state() == before


def test_a_session_opened_at_the_last_moment_rolls_the_delete_back(family):
    plan = Remove(("root", "fork")).plan(store := family.store())
    before = family.state()
    with opened(family.logs["root"]), pytest.raises(Problem, match="stale-plan"):
        apply(store, lambda store: plan, plan.digest)
    assert (family.state(), trashed(family)) == (before, [])


def test_pending_edits_keep_the_marks_through_a_second_delete(made):
    before = made.rich().state()
    rm(made, "alpha")
    with opened(next(made.home.sessions.glob("*/bystander/*.zstd"))):
        assert undo(made).pending
        rm(made, "alpha")
        undo(made)
    recover(made.store())
    assert made.state() == before


def test_a_purge_leaves_no_text_in_the_home_or_in_our_own_files(made):
    made.rich()
    for n in range(110):
        made.session(f"filler{n}")
    store = made.store()
    assert store.catalog
    store.remember()
    rm(made, "child")
    rm(made, "alpha")
    assert purge(made, "alpha").complete
    texts = (b"of alpha", b"of child", b"remind alpha", "旧 alpha".encode())
    assert not [
        path for path, data in snapshot(made.root, made.temp, ours=True).items() if any(t in data for t in texts)
    ]
    assert trashed(made) == []


def test_a_purge_names_the_relatives_that_repeat_the_text(family):
    family.session("fork-of-fork", fork_of="fork")
    rm(family, "fork-of-fork")
    copies = rm(family, "deep", purge=True).plan.copies
    assert [copy.subject.id for copy in copies] == ["left", "root", "fork", "fork-of-fork"]
    copies = rm(family, "fork", purge=True).plan.copies
    assert {(copy.subject.id, copy.trashed) for copy in copies} == {("root", False), ("fork-of-fork", True)}


def test_a_purge_names_a_search_database_that_holds_the_session(made):
    made.session("session-one")
    with sqlite3.connect(made.root / "search.db") as database:
        database.execute("create table hits as select 'session-one', 'hello'")
    database.close()
    assert [problem.code for problem in rm(made, "one", purge=True).unreached] == ["database-remains"]


def test_purge_by_age_counts_from_the_deletion(made):
    made.session("old", days_old=100)
    rm(made, "old")
    assert purge(made, deleted_before=NOW - DAY).operation is None
    assert purge(made, deleted_before=NOW + DAY).operation


def test_spilled_output_stays_while_a_fork_cites_it_and_goes_with_the_last(made):
    spilled = made.spill("source")
    (command := made.temp / "dsh-subprocess-XyZ789" / "dsh-subprocess-1-1-0123456789ab-stdout.log").parent.mkdir()
    command.write_text("out")
    notices = f"[output truncated; full output: {command}] Full formatted result stored at: {spilled}. Use read."
    made.session("source", text=notices)
    made.session("fork", fork_of="source", text=notices)
    made.session("onlooker", text=f"ls printed {command} and {spilled}")
    rm(made, "source", "onlooker")
    assert spilled.exists() and command.exists()
    rm(made, "fork")
    assert snapshot(made.temp) == {}


@posix_only
def test_links_are_never_followed(made, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "precious").write_text("mine")
    (made.session("one").parent / "link").symlink_to(outside)
    made.spill("one").with_name("0123456789ab-link.txt").symlink_to(outside / "precious")
    made.session("two")
    shutil.rmtree(spills := made.spill("two").parent)
    spills.symlink_to(outside)
    (made.home.sessions / "--linked--").symlink_to(outside)
    rm(made, "one", "two", purge=True)
    assert snapshot(outside) == {outside / "precious": b"mine"}


@posix_only
def test_what_we_store_is_private_and_the_stores_keep_their_mode(made):
    (registry := made.rich().home.storages / "workspace.json").chmod(0o640)
    rm(made, "alpha")
    ours = [made.home.state, *made.home.state.glob("*/*.json"), *made.home.state.glob("trash/*")]
    assert {path.stat().st_mode & 0o077 for path in ours} == {0}
    assert registry.stat().st_mode & 0o777 == 0o640


def test_the_windows_lock_has_the_name_that_dsh_gives_it():
    import hashlib

    expected = hashlib.sha256("c:\\用户\\straße\\οδος\\session.lock".encode()).hexdigest()
    assert semaphore_name("C:/用户/Straße/ΟΔΟΣ/x/../session.lock") == f"Local\\dsh-session-lock-{expected}"


def test_a_trash_from_a_newer_release_is_named_and_left_alone(made):
    made.session("one")
    rm(made, "one")
    (manifest := made.home.state / "trash" / "op-1" / "manifest.json").write_text('{"format": 99}')
    assert trashed(made) == []
    assert made.told[0].code == "state-version"
    purge(made, everything=True)
    assert len(os.listdir(manifest.parent)) == 3
