"""Every write step of every operation fails in turn. Afterwards the home is in its old state or its new one."""

import errno
import os
import shutil

import pytest

from dshkeep.engine.recovery import recover
from dshkeep.errors import Problem
from dshkeep.operations.trash.undo import Undo
from tests.support.faults import FAULTS, FaultyDisk
from tests.support.made import do, frame, row
from tests.support.planners import purge
from tests.support.trial import OPERATIONS, Trial, remove


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(
    ("operation", "other_disks"), [*((name, False) for name in OPERATIONS), ("rm", True), ("undo", True)]
)
@pytest.mark.in_ci("uneven-power-cut", "disk-full")
def test_a_failure_at_any_step_leaves_the_old_state_or_the_new(tmp_path, operation, other_disks, fault):
    trial = Trial(tmp_path, operation, other_disks)
    for outcome in trial.each_failure("start", fault, lambda store: do(store, trial.planner)):
        trial.assert_recovers(trial.new, trial.new if outcome else trial.old)


@pytest.mark.parametrize("fault", ["uneven-power-cut", "denied"])
@pytest.mark.parametrize("operation", ["rm", "undo", "rm-purge"])
@pytest.mark.in_ci("uneven-power-cut")
def test_recovery_can_itself_fail_at_any_step(tmp_path, operation, fault):
    trial = Trial(tmp_path, operation)
    for step, _ in enumerate(trial.each_failure("start", "kill", lambda store: do(store, trial.planner))):
        if step % 6 == 5 and not trial.made.store().journal.is_clear():
            trial.save("crashed")
            for _ in trial.each_failure("crashed", fault, recover):
                trial.assert_recovers(trial.old, trial.new)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_reported_success_survives_a_power_cut(tmp_path, operation):
    trial = Trial(tmp_path, operation)
    shutil.rmtree(trial.work)
    shutil.copytree(tmp_path / "start", trial.work)
    do(trial.made.store(disk := trial.disk("power-cut")), trial.planner)
    disk.cut_power()
    assert trial.state() == trial.new


@pytest.mark.parametrize("other_disks", [False, True])
@pytest.mark.parametrize("operation", ["rm", "undo"])
def test_recovery_never_discards_rows_written_after_the_crash(tmp_path, operation, other_disks):
    trial = Trial(tmp_path, operation, other_disks)
    carried_on = 0
    for _ in trial.each_failure("start", "kill", lambda store: do(store, trial.planner)):
        for log in trial.made.home.sessions.glob("*/alpha/session.v4.jsonl.zstd"):
            log.write_bytes(longer := log.read_bytes() + frame(row("turn/start", 4, turn=2)))
            trial.recover()
            assert log.read_bytes() == longer
            carried_on += 1
    assert carried_on


def test_a_failed_delete_says_why_and_changes_nothing(tmp_path):
    trial = Trial(tmp_path, "rm")
    do(trial.made.store(), Undo(None).plan)
    with pytest.raises(Problem) as refusal:
        do(trial.made.store(trial.disk("disk-full", 3)), remove)
    assert refusal.value.code == "write-failed"
    assert "No space left" in refusal.value.details["cause"]
    assert trial.state() == trial.old


def test_a_purge_that_cannot_remove_a_file_is_not_a_success_and_blocks_its_restore(made):
    class Stubborn(FaultyDisk):
        def _os_unlink(self, path):
            if path.name == "session.v4.jsonl.zstd":
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            super()._os_unlink(path)

    do(made.rich().store(), remove)
    outcome = do(made.store(Stubborn(made.temp / "attic")), purge())
    assert not outcome.complete
    assert "session.v4.jsonl.zstd" in outcome.unreached[0].details["cause"]
    with pytest.raises(Problem, match="unfinished"):
        do(made.store(Stubborn(made.temp / "attic")), Undo(None).plan)


def test_files_are_synced_only_through_handles_that_can_write(made, monkeypatch):
    """Windows fails an fsync on any other."""
    synced = []

    def as_windows_does(descriptor):
        if not os.path.isdir(descriptor):
            os.write(descriptor, b"")
            synced.append(descriptor)

    monkeypatch.setattr(os, "fsync", as_windows_does)
    disk = FaultyDisk(made.root.parent / "attic", mounts=(made.temp, made.home.sessions))
    assert do(made.rich().store(disk), remove).complete
    assert synced
