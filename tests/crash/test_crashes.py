"""Every write step of every operation fails in turn. Afterwards the home is in its old state or its new one."""

import errno
import itertools
import os
import shutil
from types import SimpleNamespace

import pytest

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.recovery import recover
from dshkeep.errors import Problem
from dshkeep.operations.doctor.doctor import Fix
from dshkeep.operations.doctor.mv import Move
from dshkeep.operations.gc.gc import OPTIONAL, Gc
from dshkeep.operations.scratch.gc import note_who_is_gone, plan_collection
from dshkeep.operations.scratch.isolation import Isolate
from dshkeep.operations.scratch.keep import Keep
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.restore import Restore
from dshkeep.operations.trash.undo import Undo
from dshkeep.operations.turns.rm import RemoveTurns
from tests.support.faults import FAULTS, FaultyDisk, Killed
from tests.support.made import CWD, Made, do, frame, row, snapshot


def remove(store):
    return Remove(("alpha", "beta", "helper")).plan(store)


def remove_for_good(store):
    return Remove(("alpha", "beta", "helper"), purge=True).plan(store)


def purge(store):
    return Purge(everything=True).plan(store)


def remove_turn(store):
    return RemoveTurns("alpha", (1,)).plan(store)


def keep(store):
    return Keep("alpha", overwrite=True).plan(store)


def reclaim(store):
    return Gc(OPTIONAL).plan(store)


def move(store):
    return Move(CWD, str(project_of(store))).plan(store)


def restore(store):
    return Restore(("beta", "helper")).plan(store)


def isolate(store):
    return Isolate(str(project_of(store)), on=True).plan(store)


def unisolate(store):
    return Isolate(str(project_of(store)), on=False).plan(store)


def collect_scratch(store):
    return plan_collection(store, Settings(scratch_empty_minutes=0, scratch_gone_hours=0))


def project_of(store):
    return store.home.root.with_name("project")


OPERATIONS = {
    "mv": [move],
    "mv-undo": [move, Undo(None).plan],
    "restore": [remove, restore],
    "isolate": [isolate],
    "isolate-undo": [isolate, Undo(None).plan],
    "unisolate": [isolate, unisolate],
    "unisolate-undo": [isolate, unisolate, Undo(None).plan],
    "scratch-gc": [collect_scratch],
    "scratch-gc-undo": [collect_scratch, Undo(None).plan],
    "keep": [keep],
    "keep-undo": [keep, Undo(None).plan],
    "turn-rm": [remove_turn],
    "turn-undo": [remove_turn, Undo(None).plan],
    "rm": [remove],
    "undo": [remove, Undo(None).plan],
    "purge": [remove, purge],
    "rm-purge": [remove_for_good],
    "repair": [Fix().plan],
    "repair-undo": [Fix().plan, Undo(None).plan],
    "gc": [reclaim],
    "gc-undo": [reclaim, Undo(None).plan],
}


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # FaultyDisk decides what is durable.
    monkeypatch.setattr("dshkeep.dsh.processes.running_hosts", lambda *_: set())
    monkeypatch.setattr("dshkeep.engine.edits.repair.time", SimpleNamespace(time_ns=lambda: 0))


class Trial:
    def __init__(self, base, operation, other_disks=False):
        self.base, self.work = base, base / "work"
        self.made = Made(self.work).rich().with_work()
        self.mounts = (self.made.temp, self.made.home.sessions, self.made.project) if other_disks else ()
        if operation.startswith("repair"):
            log = self.made.session("broken")
            log.write_bytes(log.read_bytes() + frame(row("turn/start", 9, turn=5)))
            self.made.registry(["alpha", "bystander", "beta", "broken"])
        self.moves_all = operation.startswith("mv")
        if self.moves_all:
            registry = self.made.read("workspace")
            registry["tables"]["workspaces"]["new"] = {"path": str(self.made.project), "sessionIds": []}
            self.made.write("workspace", 2, registry["global"], registry["tables"])
        if operation.startswith("scratch-gc"):
            self.made.scratch("departed", **{"left.txt": "behind"})
            self.made.scratch("beta")
            note_who_is_gone(self.made.store())
        *earlier, self.planner = OPERATIONS[operation]
        for planner in earlier:
            do(self.made.store(), planner)
        self.old = self.state()
        self.save("start")
        self.outcome = do(self.made.store(self.disk()), self.planner)
        self.new = self.state()
        assert self.old != self.new

    def disk(self, fault=None, at=None):
        return FaultyDisk(self.base / "attic", fault, at, self.mounts)

    def state(self):
        files = self.made.state() | snapshot(self.made.home.state / "trash", ours=True)
        # A manifest has the time in it, so its keys stand for it.
        files = {str(path.relative_to(self.work)): data for path, data in files.items() if path.name != "manifest.json"}
        return files | dict.fromkeys(item.key for item in self.made.store().trashed())

    def save(self, name):
        shutil.rmtree(self.base / name, ignore_errors=True)
        shutil.copytree(self.work, self.base / name)

    def each_failure(self, start, fault, action):
        """Yields what `action` returned after each step at which it was made to fail."""
        for step in itertools.count():
            shutil.rmtree(self.work)
            shutil.copytree(self.base / start, self.work)
            disk, result = self.disk(fault, step), None
            try:
                result = action(self.made.store(disk))
            except (Killed, Problem):
                assert disk.struck
            if not disk.struck:
                assert step > 0
                return
            disk.cut_power()
            self.assert_dsh_can_start()
            yield result

    def assert_dsh_can_start(self):
        for session in self.made.store().catalog.sessions:
            assert session.problem in (None, "no-log")
            assert session.format in (None, 4), "an older generation has come to the top"
        listed = [
            id for each in self.made.read("workspace")["tables"]["workspaces"].values() for id in each["sessionIds"]
        ]
        assert len(listed) == len(set(listed)) and ("bystander" in listed or self.moves_all)

    def recover(self):
        recover(store := self.made.store(self.disk()))
        assert store.journal.is_clear(), self.made.told
        assert not list(self.work.rglob("*.tmp"))

    def assert_recovers(self, *states):
        self.recover()
        differences = [self.state().items() ^ state.items() for state in states]
        assert not {name for name, _ in min(differences, key=len)}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(
    ("operation", "other_disks"), [*((name, False) for name in OPERATIONS), ("rm", True), ("undo", True)]
)
def test_a_failure_at_any_step_leaves_the_old_state_or_the_new(tmp_path, operation, other_disks, fault):
    trial = Trial(tmp_path, operation, other_disks)
    for outcome in trial.each_failure("start", fault, lambda store: do(store, trial.planner)):
        trial.assert_recovers(trial.new, trial.new if outcome else trial.old)


@pytest.mark.parametrize("fault", ["uneven-power-cut", "denied"])
@pytest.mark.parametrize("operation", ["rm", "undo", "rm-purge"])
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
    outcome = do(made.store(Stubborn(made.temp / "attic")), purge)
    assert not outcome.complete
    assert "session.v4.jsonl.zstd" in outcome.unreached[0].details["cause"]
    with pytest.raises(Problem, match="unfinished"):
        do(made.store(Stubborn(made.temp / "attic")), Undo(None).plan)


def test_files_are_synced_only_through_handles_that_can_write(made, monkeypatch):
    """Field report 23: Windows fails an fsync on any other."""
    synced = []

    def as_windows_does(descriptor):
        if not os.path.isdir(descriptor):
            os.write(descriptor, b"")
            synced.append(descriptor)

    monkeypatch.setattr(os, "fsync", as_windows_does)
    disk = FaultyDisk(made.root.parent / "attic", mounts=(made.temp, made.home.sessions))
    assert do(made.rich().store(disk), remove).complete
    assert synced
