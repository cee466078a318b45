"""A backup follows its home, and loses nothing."""

import json
import os
import shutil
import sys

import pytest

from dshkeep.dsh.stores import Stores
from dshkeep.engine import backups
from dshkeep.errors import Problem
from dshkeep.operations.carry.backup.backup import back_up, back_up_daily, forget
from dshkeep.operations.carry.backup.folder import find_known, store_of
from dshkeep.operations.doctor.mv import Move
from dshkeep.operations.turns.rm import RemoveTurns
from dshkeep.present.backup import backup_rows
from tests.support.changes import erase, purge, rm
from tests.support.made import CWD, Made, do, frame, row, snapshot
from tests.support.world import plain_bytes

pytestmark = pytest.mark.usefixtures("repeatable")
SECRET = "sk-4f9a8b7c6d5e4f3a2b1c"


@pytest.fixture
def drive(made, tmp_path, monkeypatch):
    monkeypatch.setattr("dshkeep.engine.disk.Disk._os_sync_volume", lambda *_: None)
    (tmp_path / "drive").mkdir()
    return tmp_path / "drive" / "my backup"


def run(made, drive, **options):
    return back_up(made.store(), str(drive), **options)


def held(made, drive):
    return store_of(made.store(), find_known(made.home, str(drive)))


def copy_of(made, drive, path):
    return drive / path.relative_to(made.root)


def codes(problems):
    return [each.code for each in problems]


def holding(drive, text):
    return [path for path in drive.rglob("*") if path.is_file() and text.encode() in plain_bytes(path)]


def refusal(made, drive):
    with pytest.raises(Problem) as raised:
        run(made, drive)
    return raised.value.code


def test_only_what_changed_is_copied_privately_and_without_links(made, drive):
    made.rich().with_work()
    (made.root / ".credentials.yaml").write_text(SECRET)
    log = made.session("gamma")
    assert (run(made, drive).copied, holding(drive, SECRET)) == (6, [])
    assert holding(drive, "output of alpha")
    for path in (drive, *drive.rglob("*")) if sys.platform != "win32" else ():
        assert not path.lstat().st_mode & 0o077
        assert path.is_dir() or path.lstat().st_nlink == 1
    assert (run(made, drive).copied, run(made, drive).bytes) == (0, 0)

    log.write_bytes(log.read_bytes() + frame(row("session/end-seed", 4)) + frame(row("session/end-seed", 5))[:-9])
    (made.project / ".dsh-scratch/alpha/late.txt").write_text("late")
    report = run(made, drive)
    assert (report.copied, report.bytes, report.unreached) == (2, log.stat().st_size + 4, [])
    assert copy_of(made, drive, log).read_bytes() == log.read_bytes()
    assert held(made, drive).trashed() == []


def test_a_file_that_the_backup_lost_or_spoiled_is_copied_again(made, drive):
    lost, spoiled = made.session("alpha"), made.session("beta")
    run(made, drive)
    shutil.rmtree(copy_of(made, drive, lost).parent)
    copy_of(made, drive, spoiled).write_bytes(b"junk")
    assert run(made, drive).copied == 2
    assert [copy_of(made, drive, log).read_bytes() for log in (lost, spoiled)] == [
        lost.read_bytes(),
        spoiled.read_bytes(),
    ]


def test_deleted_sessions_stay_with_their_marks_and_the_others_follow(made, drive):
    made.rich()
    run(made, drive)
    rm(made, "alpha", "beta", purge=True)
    made.registry(["bystander"], pinned=["bystander"])
    for _ in range(2):
        assert run(made, drive).sessions == 5
        stores = Stores(drive / "storages")
        assert set(stores.lists["pinned"]) == {"alpha", "bystander"}
        assert (stores.lists["archived"], stores.lists[f"workspace:{CWD}"]) == (
            ["beta"],
            ["alpha", "bystander", "beta"],
        )
        assert set(stores.tasks) == {"task-alpha", "task-bystander"}
    made.write("workspace", 2, {"workspaceIds": [], "pinnedSessionIds": [], "archivedSessionIds": []}, {})
    run(made, drive)
    assert Stores(drive / "storages").lists[f"workspace:{CWD}"] == ["alpha", "beta"]
    (made.home.storages / "workspace.json").write_text("{")
    assert "backup-marks-kept" in codes(run(made, drive).unreached)
    assert Stores(drive / "storages").lists["pinned"] == ["alpha"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda good: good[:-5],
        lambda good: good + b"junk" * 9,
        lambda good: good + frame(row("turn/start", 9)),
        lambda _: b"",
    ],
)
def test_a_damaged_log_never_replaces_a_good_one(made, drive, damage):
    good = (log := made.session("alpha")).read_bytes()
    run(made, drive)
    log.write_bytes(damage(good))
    made.session("beta")
    for _ in range(2):
        assert [each.details["id"] for each in run(made, drive).unreached] == ["alpha"]
        assert copy_of(made, drive, log).read_bytes() == good
    assert held(made, drive).catalog.by_id.keys() == {"alpha", "beta"}
    assert backup_rows(made.home, "")[0].failure["code"] == "backup-incomplete"


def test_a_rewritten_log_replaces_the_copy_which_can_be_read_and_restored(made, drive, cli):
    first = (log := made.session("alpha", text="the first wording")).read_bytes()
    made.session("child", parent="alpha")
    run(made, drive)
    made.session("alpha", text="the second wording")
    assert codes(run(made, drive).remarks) == ["backup-rewritten"]
    assert copy_of(made, drive, log).read_bytes() == log.read_bytes()
    assert "the first wording" in cli("--home", drive, "cat", "op-1.1").stdout
    restored = cli("backup", drive, "--restore", "op-1.1", "--yes")
    assert restored.returncode == 0, restored
    assert "earlier copy op-1.1" in restored.stdout and f"{drive}" in restored.stdout
    assert "undo" not in restored.stdout  # Its number would name an operation of the home.
    assert copy_of(made, drive, log).read_bytes() == first
    assert held(made, drive).catalog.by_id.keys() == {"alpha", "child"}
    assert holding(drive / "dshkeep/trash", "the second wording")


def test_a_moved_or_migrated_session_has_one_log(made, drive):
    made.session("alpha")
    made.session("old", version=3, cwd="/elsewhere")
    run(made, drive)
    made.project.mkdir()
    do(made.store(), Move(CWD, str(made.project)).plan)
    made.session("old", cwd="/elsewhere")
    assert run(made, drive).unreached == []
    logs = sorted(drive.glob("sessions/*/*/*"))
    assert logs == sorted(copy_of(made, drive, log) for log in made.root.glob("sessions/*/*/session.v4*"))
    assert len(held(made, drive).trashed()) == 2


def test_the_rules_for_the_folder(made, drive, tmp_path):
    made.session("alpha")
    assert refusal(made, made.root / "copy") == "backup-inside-home"
    assert refusal(made, drive / "deeper") == "backup-no-parent"
    assert refusal(made, tmp_path) == "backup-not-empty"
    assert backups.known_backups(made.home) == []
    run(made, drive)
    assert refusal(made, drive / "deeper") == "backup-inside-backup"
    other = Made(tmp_path / "other")
    shutil.copytree(made.root, other.root, dirs_exist_ok=True)
    assert refusal(other, drive) == "backup-of-another-home"
    assert run(other, drive, adopt=True).sessions == 1
    assert refusal(made, drive) == "backup-of-another-home"
    shutil.rmtree(drive)
    drive.mkdir()
    assert (refusal(made, drive), os.listdir(drive)) == ("backup-vanished", [])
    forget(made.store(), str(drive))
    assert run(made, drive).copied == 1


def test_two_at_once_do_not_interleave(made, drive, monkeypatch):
    made.session("alpha")
    run(made, drive)
    made.session("beta")
    monkeypatch.setattr("dshkeep.engine.store.Store.locked.__wrapped__.__defaults__", (0,))
    before = snapshot(drive, ours=True)
    for store in (made.store(), held(made, drive)):
        with store.locked():
            assert refusal(made, drive) == "dshkeep-busy"
    assert snapshot(drive, ours=True) == before


def test_a_purge_names_the_backup_and_the_command_cleans_only_that(made, drive, cli):
    made.rich()
    made.session("secret", text=SECRET)
    made.spill("secret").write_text(SECRET)
    made.scratch("secret", **{"a:b.txt" if sys.platform != "win32" else "a.txt": SECRET})
    made.session("edited", text="a regretted turn")
    run(made, drive)
    made.session("later")
    assert "backup-holds-purged" not in codes(rm(made, "later", purge=True).plan.remarks)
    rm(made, "beta")
    do(made.store(), RemoveTurns("edited", (1,)).plan)
    assert "backup-holds-purged" in codes(purge(made, "edited").plan.remarks)
    shutil.move(drive, away := drive.with_name("away"))
    assert "backup-unchecked-purged" in codes(rm(made, "secret", purge=True).plan.remarks)
    shutil.move(away, drive)
    assert "backup-holds-purged" in codes(run(made, drive).remarks)

    cleaned = cli("backup", drive, "--clean", "--yes")
    assert cleaned.returncode == 0, cleaned
    assert ["edited" in line for line in cleaned.stdout.splitlines() if "earlier copy" in line] == [True]
    assert holding(drive, SECRET) + holding(drive, "a regretted turn") + holding(drive, "a:b.txt") == []
    assert held(made, drive).catalog.by_id.keys() == {"alpha", "beta", "bystander", "child", "helper", "edited"}
    assert run(made, drive).remarks == []
    assert made.spill("alpha").exists()


def test_an_erase_names_the_backup_and_the_command_cleans_it(made, drive, cli):
    made.session("alpha", text=f"use {SECRET} now")
    made.spill("alpha").write_text(SECRET)
    made.scratch("alpha", **{"key.txt": SECRET})
    run(made, drive)
    assert codes(erase(made.store(), SECRET).remarks) == ["backup-holds-erased"]
    made.session("beta", text=f"and {SECRET} again")
    made.scratch("beta", **{"key.txt": SECRET})
    run(made, drive)
    rm(made, "beta", purge=True)
    cleaned = cli("--home", drive, "erase", "--yes", typed=SECRET)
    assert (cleaned.returncode, holding(drive, SECRET)) == (0, []), cleaned
    assert erase(made.store(), SECRET).remarks == []
    shutil.rmtree(drive)
    assert codes(erase(made.store(), SECRET).remarks) == ["backup-unchecked-erased"]


def test_the_daily_backup_runs_once_a_day_and_keeps_its_failure(made, drive, cli, monkeypatch):
    def after(hours):
        monkeypatch.setattr("dshkeep.operations.carry.backup.backup._now", lambda: 10**12 + int(hours * 3_600_000))
        back_up_daily(made.store(), str(drive))
        (row,) = backup_rows(made.home, str(drive))
        return row.sessions, row.failure and row.failure["code"]

    made.session("alpha")
    back_up_daily(made.store(), "")
    assert backups.known_backups(made.home) == []
    drive.parent.rmdir()
    assert after(0) == (0, "backup-no-parent")
    drive.parent.mkdir()
    assert (after(0.5), after(1)) == ((0, "backup-no-parent"), (1, None))
    made.session("beta")
    assert (after(24), after(25)) == ((1, None), (2, None))
    assert json.loads(cli("status", "--json").stdout)["backups"][0]["last_success"].startswith("2001-09-10")


def test_a_purge_in_the_backup_leaves_the_homes_spilled_output(made, drive, cli):
    made.session("alpha")
    spilled = made.spill("alpha")
    run(made, drive)
    purged = cli("--home", drive, "rm", "alpha", "--purge", "--yes", DSH_HOME=str(drive))
    assert (purged.returncode, spilled.exists(), holding(drive, "output of alpha")) == (0, True, []), purged
