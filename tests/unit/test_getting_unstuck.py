"""No operation stays stuck, one item's failure does not hold the others, and what `history` offers works."""

import errno
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from dshkeep.engine.apply import planned
from dshkeep.engine.disk import Disk
from dshkeep.errors import Problem
from dshkeep.operations.doctor.ownership import closed_to_owner
from dshkeep.operations.trash.give_up import give_up
from dshkeep.operations.trash.undo import Undo, history
from dshkeep.operations.turns.rm import RemoveTurns
from tests.support.changes import erase
from tests.support.faults import FaultyDisk
from tests.support.made import CWD, Made, snapshot
from tests.support.planners import keep, mv, purge, restore, rm, run, undo
from tests.support.rows import take_a_turn
from tests.support.trial import collect_scratch

pytestmark = pytest.mark.usefixtures("repeatable")

USER = 54321
needs_root = pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="acts as another user, or mounts")


def states(made):
    return {entry.id: entry.state for entry in history(made.store())}


def trashed(made):
    return {item.subject.id for item in made.store().trashed()}


def codes(problems):
    return [problem.code for problem in problems]


class Refusing(Disk):
    """Can neither move nor remove a path that ends so."""

    def __init__(self, pattern):
        super().__init__()
        self.pattern = pattern

    def _check(self, *paths):
        if any(path.match(self.pattern) for path in paths):
            raise OSError(errno.EIO, "Input/output error", str(paths[0]))

    def _os_rename(self, source, target):
        self._check(source, target)
        super()._os_rename(source, target)

    def _os_unlink(self, path):
        self._check(path)
        super()._os_unlink(path)


@pytest.fixture
def theirs():
    """A home in a place that another user can reach."""
    with tempfile.TemporaryDirectory() as base:
        yield Made(Path(base))


def give_away(made):
    subprocess.run(["chown", "-R", f"{USER}:{USER}", made.root.parent], check=True)


@contextmanager
def as_user():
    os.setresuid(USER, USER, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


@contextmanager
def mounted(folder, size):
    folder.mkdir(exist_ok=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "test", folder], capture_output=True).returncode:
        pytest.skip("mounting is not allowed")
    try:
        yield folder
    finally:
        subprocess.run(["umount", folder], check=True)


def fill(folder):
    with suppress(OSError), open(folder / "filler", "ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    assert shutil.disk_usage(folder).free == 0


@pytest.mark.parametrize("failing", ["alpha", "beta", "child"])
def test_one_family_that_cannot_return_holds_no_other_and_can_be_given_up(made, failing):
    before, disk = made.rich().state(), Refusing(f"sessions/*/{failing}")
    run(made, rm("alpha", "beta"))
    assert codes(run(made, Undo(None).plan, disk).unreached) == ["unfinished"]
    free, held = ("alpha", "beta") if failing == "beta" else ("beta", "alpha")
    assert free in made.ids() and held not in made.ids()
    assert states(made)["op-2"] == "unfinished"
    assert run(made, rm(free), disk).complete
    with pytest.raises(Problem, match="unfinished"):
        run(made, restore(held), disk)

    assert held in {item.subject.id for item in give_up(made.store(disk), "op-2").staying}
    assert states(made) == {"op-3": "undoable", "op-2": "given-up", "op-1": "undoable"}
    assert run(made, Undo(None).plan).complete and run(made, Undo(None).plan).complete
    assert made.state() == before


@pytest.mark.parametrize(("stubborn", "is_whole"), [("session.v3.jsonl.zstd", True), ("session.v4.jsonl.zstd", False)])
def test_after_a_purge_is_given_up_only_a_whole_item_is_restored(made, stubborn, is_whole):
    made.session("alpha"), made.session("alpha", version=3, cached=False), made.session("beta")
    run(made, rm("alpha", "beta"))
    assert not run(made, purge(), Refusing(f"*alpha/{stubborn}")).complete
    assert trashed(made) == {"alpha"}
    assert codes(give_up(made.store(), "2").remarks) == ([] if is_whole else ["half-destroyed"])
    assert states(made)["op-1"] == ("undoable" if is_whole else "blocked")
    if is_whole:
        assert run(made, restore("alpha")).complete
    else:
        with pytest.raises(Problem, match="half-destroyed"):
            run(made, restore("alpha"))
        assert run(made, purge()).complete


def test_the_command_shows_its_plan_and_gives_up_even_an_unreadable_record(made, cli):
    (journal := made.home.state / "journal").mkdir(parents=True)
    (journal / "op-4.moving.json").write_text("{")
    made.session("alpha")
    assert "dshkeep give-up op-4" in cli("rm", "alpha", "--yes").stderr
    assert cli("give-up", "op-3", "--yes", "--json").document["error"]["code"] == "not-unfinished"
    assert not cli("give-up", "op-4", "--dry-run", "--json").document["applied"]
    assert cli("give-up", "op-4").returncode == 1
    assert "Gave up op-4" in cli("give-up", "op-4", "--yes").stdout
    assert cli("rm", "alpha", "--yes", "--json").document["operation"] == "op-5"


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_session_returns_without_its_project_and_its_scratch_folder_waits(made, leaves_mount_point):
    before = made.rich().with_work().state()
    run(made, rm("alpha", "beta"))
    away = made.project.rename(made.project.with_name("away"))
    if leaves_mount_point:
        made.project.mkdir()
    outcome = run(made, Undo(None).plan)
    assert "project-out-of-reach" in codes(outcome.plan.remarks) and codes(outcome.unreached) == [
        "project-out-of-reach"
    ]
    assert {"alpha", "beta"} <= made.ids() and states(made)["op-1"] == "blocked"
    assert made.project.exists() == leaves_mount_point and not list(made.project.glob("*"))
    shutil.rmtree(made.project, ignore_errors=True)
    away.rename(made.project)
    assert run(made, undo("op-1")).complete
    assert made.state() == before


def test_undoing_a_keep_never_remakes_a_project_that_has_gone(made):
    run(made.rich().with_work(), keep)
    made.project.rename(made.project.with_name("renamed"))
    with pytest.raises(Problem, match="project-out-of-reach"):
        run(made, Undo(None).plan)
    assert not made.project.exists() and states(made) == {"op-1": "blocked"}


@pytest.mark.parametrize("is_given_up", [False, True])
def test_undoing_an_earlier_move_never_puts_one_id_in_two_folders(made, is_given_up):
    made.session("alpha"), made.session("other", cwd="/elsewhere"), made.registry(["alpha"])
    run(made, rm("other"))
    run(made, Undo(None).plan, disk := Refusing("sessions/*/other"))
    run(made, mv(CWD, made.project), disk)
    if is_given_up:
        (made.home.state / "history/op-3.json").rename(made.home.state / "history/op-3.unlisting.json")
    run(made, mv(made.project, made.project.with_name("third")), disk)
    with pytest.raises(Problem, match="changed-again"):
        run(made, undo("op-3"), disk)
    assert len(list(made.home.sessions.glob("*/alpha"))) == 1


@pytest.mark.parametrize("later", ["turn", "erase", "rm", "mv", "nothing"])
@pytest.mark.parametrize("first", ["mv", "turn-rm"])
def test_history_calls_undoable_exactly_what_can_be_undone(made, cli, first, later):
    made.session("alpha", text="the key is sk-0123456789abcdefghij"), made.registry(["alpha"])
    run(made, mv(CWD, made.project) if first == "mv" else RemoveTurns("alpha", (1,)).plan)
    session = made.store().catalog.by_id["alpha"]
    if later == "turn":
        take_a_turn(Path(session.log_path))
    elif later == "erase":
        assert cli("erase", "--yes", typed="sk-0123456789abcdefghij\n").returncode == 0
    elif later != "nothing":
        run(made, rm("alpha") if later == "rm" else mv(session.cwd, made.project.with_name("third")))
    state = states(made)["op-1"]
    try:
        assert run(made, undo("op-1")).complete and state == "undoable"
    except Problem:
        assert state == "blocked"


def test_a_bare_undo_passes_over_what_has_nothing_to_take_back(made, cli):
    made.session("alpha"), made.session("beta", text="the key is sk-0123456789abcdefghij"), made.scratch("beta")
    run(made, rm("alpha"))
    assert run(made, collect_scratch).operation == "op-2"
    assert cli("erase", "--yes", typed="sk-0123456789abcdefghij\n").returncode == 0
    outcome = run(made, Undo(None).plan)
    assert codes(outcome.plan.remarks) == ["erase-passed-over"] and "alpha" in made.ids()


def test_a_restore_that_brought_nothing_back_is_not_a_success(made):
    class Idle(Disk):
        def move(self, source, target):
            pass

    made.session("alpha")
    run(made, rm("alpha"))
    assert codes(run(made, Undo(None).plan, Idle()).unreached) == ["not-back"]


def test_a_purged_session_leaves_no_title_on_the_project_files_that_it_replaced(made):
    run(made.rich().with_work(), keep)
    run(made, rm("alpha", purge=True))
    assert [item.kind for item in made.store().trashed()] == ["placed"]
    assert not [path for path, data in snapshot(made.home.state, ours=True).items() if b"title of alpha" in data]


@pytest.mark.skipif(sys.platform == "win32", reason="its paths are too short")
def test_long_names_and_hard_links_survive_another_file_system(made):
    made.session("alpha")
    folder = made.scratch("alpha", **{"n" * 250: "long", "长" * 85: "wide", "one": "linked"})
    os.link(folder / "one", folder / "two")
    before = made.state()
    for planner in (rm("alpha"), Undo(None).plan):
        assert run(made, planner, FaultyDisk(made.temp.with_name("attic"), mounts=[made.project])).complete
    assert made.state() == before and (folder / "one").samefile(folder / "two")


@needs_root
@pytest.mark.parametrize("from_trash", [False, True])
def test_a_purge_skips_the_family_with_a_folder_that_this_user_cannot_empty(theirs, from_trash):
    give_away(theirs.rich().with_work())
    (built := theirs.project / ".dsh-scratch/alpha/built").mkdir()
    (built / "by root").touch()
    with as_user():
        if from_trash:
            run(theirs, rm("alpha", "beta"))
        outcome = run(theirs, purge() if from_trash else rm("alpha", "beta", purge=True))
        assert codes(outcome.plan.skipped) == ["must-stay"] and theirs.store().journal.is_clear()
        assert theirs.ids() | trashed(theirs) == {"alpha", "child", "bystander", "helper"}
        with pytest.raises(Problem, match="cannot-empty"):
            planned(theirs.store(), purge() if from_trash else rm("alpha", purge=True))


@needs_root
def test_a_project_that_this_user_cannot_write_in_is_found_while_planning(theirs):
    give_away(theirs.rich().with_work())
    with as_user():
        run(theirs, keep)
        run(theirs, rm("alpha"))
    for folder in (theirs.project, theirs.project / ".dsh-scratch"):
        os.chown(folder, 0, 0)
    with as_user():
        assert codes(run(theirs, Undo(None).plan).unreached) == ["not-writable"]
        assert "alpha" in theirs.ids() and theirs.store().journal.is_clear()
        assert states(theirs) == {"op-3": "undoable", "op-2": "blocked", "op-1": "blocked"}


@needs_root
def test_what_root_creates_belongs_to_the_owner_of_the_home(theirs):
    theirs.rich().session("old", version=0)
    move = mv(CWD, theirs.project)
    give_away(theirs)
    for planner in (move, rm("beta", "old"), Undo(None).plan, rm("helper")):
        assert run(theirs, planner).complete
        assert [path for path in theirs.root.rglob("*") if path.lstat().st_uid != USER] == []
    assert closed_to_owner(theirs.home) == []
    (closed := theirs.home.sessions / "--by-root--").mkdir(0o700)
    assert [problem.details["path"] for problem in closed_to_owner(theirs.home)] == [str(closed)]


@needs_root
@pytest.mark.parametrize("from_trash", [False, True])
def test_purging_frees_a_disk_that_is_really_full(tmp_path, from_trash):
    with mounted(tmp_path / "small", "2m") as disk:
        made = Made(disk).rich().with_work()
        if from_trash:
            run(made, rm("alpha", "beta", "helper"))
        for id in ("alpha", "helper"):
            fill(disk)
            outcome = run(made, purge(id) if from_trash else rm(id, purge=True))
            assert outcome.complete and states(made)[outcome.operation] == "permanent", outcome.unreached
            kept = b"".join(snapshot(disk, ours=True).values())
            assert f"title of {id}".encode() not in kept and f"旧 {id}".encode() not in kept
        assert made.ids() | trashed(made) == {"beta", "bystander"} and "alpha" not in made.members()
        (disk / "filler").unlink()
        assert not from_trash or run(made, restore("beta")).complete


@needs_root
def test_a_session_too_large_for_the_trash_can_still_be_purged(tmp_path):
    with mounted(tmp_path / "small", "3m") as disk:
        made = Made(disk)
        made.project = tmp_path / "project"
        made.session("alpha"), made.scratch("alpha", big="x" * (4 << 20))
        assert run(made, rm("alpha", purge=True)).complete
        assert not made.ids() and not snapshot(made.project)


@needs_root
def test_root_reaches_the_temp_files_of_the_home_s_owner_and_of_nobody_else(theirs):
    theirs.session("alpha"), theirs.session("beta")
    own, strangers = theirs.spill("alpha"), theirs.spill("alpha", "ba9876543210-bash.txt")
    give_away(theirs)
    os.chown(theirs.temp, 0, 0)
    os.chown(strangers, USER + 1, USER + 1)
    run(theirs, rm("alpha"))
    assert not own.exists() and strangers.exists()
    shutil.rmtree(own.parents[1])
    assert run(theirs, Undo(None).plan).complete
    assert {path.stat().st_uid for path in (own, *own.parents[:2])} == {USER}
    assert erase(theirs.store(), "output of alpha").unreached == [] and own.read_text() == "[erased]"
    assert run(theirs, rm("alpha", purge=True)).complete and not own.exists()


@needs_root
def test_root_leaves_what_the_owner_s_usual_home_needs(theirs, monkeypatch):
    theirs.session("alpha")
    spilled = theirs.spill("alpha")
    shutil.copytree(theirs.root, theirs.root.parent / ".dsh")
    give_away(theirs)
    monkeypatch.setattr("pwd.getpwuid", lambda uid: SimpleNamespace(pw_dir=str(theirs.root.parent)))
    assert "temp-of-usual-home" in codes(run(theirs, rm("alpha", purge=True)).plan.remarks) and spilled.exists()
