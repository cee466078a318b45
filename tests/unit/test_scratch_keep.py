import os
import shutil
import subprocess

import pytest

from dshkeep.errors import Problem
from dshkeep.operations.scratch.keep import Keep, all_files, changed_files, whole_diffs
from dshkeep.operations.trash.undo import history
from dshkeep.present.documents import plan_document
from dshkeep.present.verbs import plan_words
from tests.support.changes import keep, undo
from tests.support.machine import posix_only
from tests.support.made import do, snapshot

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture
def work(made):
    made.session("alpha")
    return made.with_work().project / ".dsh-scratch/alpha"


def test_the_terminal_shows_every_line_and_says_where_it_cannot(made, work, cli):
    (work / "long.txt").write_text("".join(f"line {number}\n" for number in range(1000)))
    (work / "picture.png").write_bytes(b"\0\1")
    (work / "huge.log").write_bytes(b"x" * (5 << 20))
    (work / "notes.txt").write_bytes(b"first\r\n")
    shown = cli("scratch", "keep", "alpha", "--dry-run").stdout
    assert all(words in shown for words in ("+line 999\n", "not text", "too large", "+first␍", "Newline added"))


@pytest.mark.parametrize("path", [".dsh-scratch/alpha/notes.txt", "notes.txt", ".dsh-scratch/alpha/unseen.txt"])
def test_a_change_after_the_diff_refuses_the_plan(made, work, path):
    request = Keep("alpha", overwrite=True).as_shown(changed_files(made.store(), "alpha"))
    (made.project / path).write_text("never shown")
    before = snapshot(made.project)
    with pytest.raises(Problem, match="keep-changed"):
        do(made.store(), request.plan)
    assert snapshot(made.project) == before


def test_a_diff_that_is_asked_for_later_is_of_what_was_listed(made, work):
    seen = {file.path: file.fingerprint for file in all_files(made.store(), "alpha") if file.state == "new"}
    assert [file.diff[1:] for file in whole_diffs(made.store(), "alpha", seen)] == [["+a plan"]]
    (work / "new/plan.txt").write_text("another")
    with pytest.raises(Problem, match="keep-changed"):
        whole_diffs(made.store(), "alpha", seen)


@posix_only
def test_a_replaced_file_keeps_its_mode_and_a_new_one_follows_the_umask(made, work):
    (work / "run.sh").write_text("true")
    for name, mode in {"notes.txt": 0o600, "new/plan.txt": 0o600, "run.sh": 0o700}.items():
        (work / name).chmod(mode)
    (made.project / "notes.txt").chmod(0o755)
    umask = os.umask(0o027)
    try:
        keep(made, overwrite=True)
    finally:
        os.umask(umask)
    modes = [(made.project / name).stat().st_mode & 0o777 for name in ("notes.txt", "new/plan.txt", "run.sh")]
    assert modes == [0o755, 0o640, 0o750]


@needs_git
@pytest.mark.parametrize("rules", [".git/info/exclude", ".gitignore", ".dsh-scratch/alpha/.gitignore"])
def test_ignored_files_are_left_out_unless_named(made, work, rules):
    if rules.startswith(".git/"):
        subprocess.run(["git", "init", "-q", made.project], check=True)
    (made.project / rules).write_text("node_modules/\n*.log\n")
    (work / "node_modules/left").mkdir(parents=True)
    names = "node_modules/left/pad.js", "new/out.log"
    for name in names:
        (work / name).write_text("x")

    def kept():
        return [(made.project / name).exists() for name in ("new/plan.txt", *names)]

    (remark,) = Keep("alpha").plan(made.store()).remarks
    assert (remark.code, remark.details["count"]) == ("keep-ignored", 2)
    keep(made, "new")
    assert kept() == [True, False, False]
    keep(made, "node_modules", "new/out.log")
    assert kept() == [True, True, True]


@needs_git
def test_a_tracked_file_is_not_ignored(made, work):
    for command in (["init", "-q"], ["add", "notes.txt"]):
        subprocess.run(["git", "-C", made.project, *command], check=True)
    (made.project / ".gitignore").write_text("*.txt\n")
    assert [file.path for file in all_files(made.store(), "alpha") if file.ignored] == ["new/plan.txt"]


@pytest.mark.parametrize(
    ("path", "code"), [("notes.txt", "changed-since"), (".dsh-scratch/alpha/notes.txt", "only-copy")]
)
def test_an_undo_takes_back_what_it_can_and_the_rest_later(made, work, path, code):
    before = snapshot(made.project)
    keep(made, overwrite=True)
    (made.project / path).write_text("first, and more")
    left = (made.project / "notes.txt").read_text()
    outcome = undo(made)
    assert [problem.code for problem in outcome.plan.skipped] == [code] and not outcome.complete
    assert outcome.unreached == [] and plan_words(outcome.plan).done == "Taken back: 1 kept file."
    assert not (made.project / "new").exists() and (made.project / "notes.txt").read_text() == left
    assert history(made.store())[-1].state == "blocked"
    (made.project / path).write_text("better")
    assert undo(made).complete
    assert snapshot(made.project) == before and made.store().trashed() == []


def test_a_plan_measures_the_kept_files_and_not_those_that_they_replace(made, work):
    store = made.store()
    plan = plan_document(store.home, Keep("alpha", overwrite=True).plan(store))
    size = sum((work / name).stat().st_size for name in ("notes.txt", "new/plan.txt"))
    assert [(item.what, item.files, item.bytes) for item in plan.items] == [("2 kept files", 2, size)]
    assert plan.bytes == size
