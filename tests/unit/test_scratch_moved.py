"""Scratch folders in projects that move, and what a purge says of the user's own files."""

import shutil

import pytest

from dshkeep.engine.scratch import scratches
from dshkeep.errors import Problem
from dshkeep.operations.doctor.mv import Move
from tests.support.changes import collect, keep, purge, restore, rm, undo
from tests.support.made import do


@pytest.fixture
def new(made):
    """Where the project of the isolated session `alpha` will move."""
    made.session("alpha", cwd=str(made.project))
    made.with_work().registry([])
    return made.project.with_name("renamed")


def mv(made, new, *ids):
    return do(made.store(), Move(str(made.project), str(new), ids).plan)


def named(outcome, code):
    return [remark.details["files"] for remark in outcome.plan.remarks if remark.code == code]


def assert_alpha_works_in(made, new):
    record = scratches(made.home)["alpha"]
    assert (record.workspace, (record.path / "notes.txt").read_text()) == (str(new), "better")
    assert record.is_there and not made.project.exists()
    assert {item.kind for item in made.store().trashed()} == {"moved"}


@pytest.mark.parametrize("went_on", [False, True])
def test_a_waiting_scratch_folder_follows_its_session(made, new, went_on):
    rm(made, "alpha")
    made.project.rename(new)
    undo(made)
    with pytest.raises(Problem, match="project-out-of-reach"):
        restore(made, "alpha")
    mv(made, new)
    if went_on:
        old, made.project = made.project, new
        made.scratch("alpha", later="work")
        made.project = old
    assert restore(made, "alpha").complete
    assert_alpha_works_in(made, new)


def test_a_trashed_scratch_folder_follows_the_sessions_that_moved_first(made, new):
    made.session("beta", cwd=str(made.project))
    rm(made, "alpha")
    made.project.rename(new)
    mv(made, new)
    assert restore(made, "alpha").complete
    mv(made, new)
    assert_alpha_works_in(made, new)


def test_moving_one_session_away_does_not_say_where_the_project_is(made, new, tmp_path):
    for id in ("beta", "gamma"):
        made.session(id, cwd=str(made.project))
    made.scratch("beta", work="x")
    rm(made, "alpha")
    made.project.rename(new)
    (other := tmp_path / "other" / "src").mkdir(parents=True)
    mv(made, other.parent, "beta")
    restore(made, "alpha")
    assert list(other.parent.iterdir()) == [other] and scratches(made.home)["beta"].is_unseen


@pytest.mark.parametrize("is_living", [False, True])
def test_a_purge_names_trashed_scratch_files_that_were_never_kept(made, new, is_living):
    keep(made, "new")
    rm(made, "alpha")
    made.project.rename(new)
    if is_living:
        undo(made)
    assert named(purge(made, "alpha"), "purges-unkept") == [["notes.txt"]]


def test_mv_follows_the_folder_of_a_purged_session(made, new, cli):
    made.project.rename(new)
    rm(made, "alpha", purge=True)
    assert cli("erase", "--yes", typed="some-secret-string").returncode == 1
    assert f"looked for in {new}" in cli("mv", made.project, new, "--yes").stdout
    undo(made)
    assert scratches(made.home)["alpha"].workspace == str(made.project)
    mv(made, new)
    assert cli("erase", "--yes", typed="some-secret-string").returncode == 0
    collect(made)
    assert not (new / ".dsh-scratch/alpha").exists()


def test_collecting_a_followed_folder_does_not_block_undoing_the_move(made, new):
    made.session("beta", cwd=str(made.project))
    made.project.rename(new)
    rm(made, "alpha", purge=True)
    moved = mv(made, new)
    collect(made)
    assert undo(made, moved.operation).complete
    assert made.store().catalog.by_id["beta"].cwd == str(made.project)


@pytest.mark.parametrize("is_living", [False, True])
def test_mv_forgets_a_folder_that_is_in_neither_place(made, new, is_living):
    shutil.rmtree(made.project)
    new.mkdir()
    if not is_living:
        rm(made, "alpha", purge=True)
    mv(made, new)
    assert scratches(made.home) == {}
    undo(made)
    assert scratches(made.home)["alpha"].workspace == str(made.project)


@pytest.mark.parametrize("is_trashed", [False, True])
def test_a_purge_names_files_that_are_not_dshs(made, is_trashed):
    log = made.session("alpha")
    shutil.copy(log, log.with_name("copy of the log"))
    (log.parent / "drafts").mkdir()
    for name in ("notes.md", "drafts/session.lock"):
        (log.parent / name).write_text("mine")
    outcome = rm(made, "alpha", purge=not is_trashed)
    outcome = purge(made, "alpha") if is_trashed else outcome
    assert named(outcome, "purges-other-files") == [["drafts/session.lock", "notes.md"]]


def test_a_copy_of_a_home_says_once_what_it_leaves_to_the_original(made, new, cli, tmp_path):
    made.spill("alpha")
    shutil.copytree(made.root, tmp_path / "copy")
    plan = cli("--home", tmp_path / "copy", "rm", "alpha", "--purge", "--yes", "--json").document["plan"]
    assert sorted(remark["code"] for remark in plan["remarks"]) == ["scratch-of-other-home", "temp-of-usual-home"]
    assert (made.project / ".dsh-scratch/alpha/notes.txt").exists()


def test_an_error_that_was_told_as_a_note_is_said_once(made, cli):
    rm(made.rich(), "beta")
    made.home.sessions.rename(made.root.with_name("away"))
    message = cli("trash", "purge", "beta", "--yes", "--json").document["error"]["message"]
    result = cli("trash", "purge", "beta", "--yes")
    assert (result.returncode, result.stderr.count(message), result.stderr.count("error: ")) == (1, 1, 1)


def test_a_purge_of_replaced_files_lists_the_copies_in_the_trash(made, new, cli):
    keep(made, "notes.txt", overwrite=True)
    plan = cli("trash", "purge", "alpha", "--dry-run", "--json").document["plan"]
    (copy,) = made.store().trash.folder.glob("*/*notes.txt")
    assert [each["path"] for each in plan["items"][0]["paths"]] == [str(copy)]
    assert [each["files"] for each in plan["remarks"]] == [[str(made.project / "notes.txt")]]
