import os
import shutil
from types import SimpleNamespace

import pytest

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.errors import Problem
from dshkeep.operations.scratch import gc
from dshkeep.operations.scratch.keep import Keep, changed_files
from tests.support.changes import collect, keep, rm, undo
from tests.support.machine import opened, posix_only
from tests.support.made import Made, do, snapshot


def test_keep_shows_a_diff_never_overwrites_unasked_and_can_be_undone(made):
    before = snapshot(made.rich().with_work().project)
    assert changed_files(made.store(), "child")[0].diff[1:] == ["-first", "+better"]
    assert [problem.code for problem in keep(made).plan.skipped] == ["keep-would-overwrite"]
    assert [(made.project / name).read_text() for name in ("notes.txt", "new/plan.txt")] == ["first", "a plan"]
    keep(made, "./notes.txt", overwrite=True)
    assert (made.project / "notes.txt").read_text() == "better"
    undo(made)
    undo(made)
    assert snapshot(made.project) == before and not (made.project / "new").exists()


@pytest.mark.parametrize(
    ("path", "code"), [("new/plan.txt", "changed-since"), (".dsh-scratch/alpha/new/plan.txt", "only-copy")]
)
def test_undoing_a_keep_loses_no_later_work(made, path, code):
    keep(made.rich().with_work(), "new")
    (made.project / path).write_text("edited")
    with pytest.raises(Problem, match=code):
        undo(made)


@posix_only
def test_keep_reaches_nothing_through_a_link_nor_git_nor_the_fence(made, tmp_path):
    made.session("alpha")
    folder = made.scratch("alpha", **{"out/file": "x", ".git/hooks/pre-commit": "x", ".dsh-isolate": "x"})
    (outside := tmp_path / "outside").mkdir()
    (made.project / "out").symlink_to(outside)
    (folder / "link").symlink_to(made.cache("alpha"))
    outcome = keep(made, overwrite=True)
    assert (len(outcome.plan.skipped), outcome.operation, os.listdir(outside)) == (4, None, [])
    with pytest.raises(Problem, match="unknown-file"):
        keep(made, "../../home/storages")


def test_a_delete_lists_the_files_that_were_never_kept(made):
    keep(made.rich().with_work(), "new")
    (made.project / "new/plan.txt").write_text("worked on since")
    (remark,) = rm(made, "alpha").plan.remarks
    assert remark.details["files"] == ["notes.txt"]
    assert os.listdir(made.project / ".dsh-scratch") == []


def test_collection_waits_and_touches_only_our_own_idle_folders(made, tmp_path):
    running = made.session("running")
    made.session("idle")
    folders = {id: made.scratch(id) for id in ("running", "idle")} | {"gone": made.scratch("gone", work="x")}
    for name in ("session-notes-20260101", "empty-but-mine"):
        (folders["idle"].parent / name).mkdir()
    (folders["idle"].parent / "session-notes-20260101" / "notes").write_text("mine")
    shutil.copytree(made.root, tmp_path / "copy" / "home")
    assert collect(Made(tmp_path / "copy")).operation is None
    assert collect(made, Settings()).operation is None
    with opened(running):
        collect(made)
    assert sorted(os.listdir(folders["idle"].parent)) == ["empty-but-mine", "running", "session-notes-20260101"]
    undo(made)
    assert (folders["gone"] / "work").read_text() == "x"


def test_only_the_files_that_were_shown_as_changed_are_overwritten(made):
    made.with_work().session("alpha")
    (made.project / "new").mkdir()
    (made.project / "new/plan.txt").write_text("written meanwhile")
    plan = do(made.store(), Keep("alpha", overwrite=("notes.txt",)).plan).plan
    assert [(each.code, each.details["path"]) for each in plan.skipped] == [("keep-would-overwrite", "new/plan.txt")]
    assert [(made.project / name).read_text() for name in ("notes.txt", "new/plan.txt")] == [
        "better",
        "written meanwhile",
    ]


def test_an_empty_folder_waits_five_minutes_and_a_gone_sessions_a_day_from_when_it_was_missed(made, monkeypatch):
    made.session("idle")
    empty, orphan = made.scratch("idle"), made.scratch("gone", work="x")
    start = empty.stat().st_mtime

    def left_after(minutes):
        now = start + minutes * 60
        monkeypatch.setattr(gc, "time", SimpleNamespace(time=lambda: now, time_ns=lambda: int(now * 1e9)))
        collect(made, Settings())
        return [folder for folder in (empty, orphan) if folder.exists()]

    assert left_after(4.9) == [empty, orphan]
    assert left_after(5.1) == [orphan]
    returned = made.session("gone")  # A session that comes back starts the wait anew.
    assert left_after(600) == [orphan]
    shutil.rmtree(returned.parent)
    assert left_after(2000) == left_after(2000 + 24 * 60 - 1) == [orphan]
    assert left_after(2000 + 24 * 60 + 1) == []
