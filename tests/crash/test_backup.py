"""Each write step of a backup fails in turn."""

import shutil

import pytest

from dshkeep.dsh.stores import Stores
from dshkeep.errors import Problem
from dshkeep.operations.carry.backup.backup import back_up
from tests.support.faults import FaultyDisk, Killed
from tests.support.made import frame, row, snapshot

pytestmark = pytest.mark.usefixtures("repeatable")


class Unplugged(FaultyDisk):
    """At the chosen step the backup's folder is no longer where it was, and nothing else tells."""

    def _step(self, path, needs_space=False):
        self.steps += 1
        if self.steps == self.at + 1 and self.mounts[0].exists():
            self.mounts[0].rename(self.mounts[0].with_name("away"))

    def _os_rename(self, source, target):
        self._step(source)
        source.replace(target)


def visible(drive):
    return snapshot(drive / "sessions", drive / "storages")


@pytest.mark.parametrize(
    ("fault", "is_first"),
    [
        ("kill", False),
        ("uneven-power-cut", False),
        ("disk-full", False),
        ("unplugged", False),
        ("power-cut", True),
        ("unplugged", True),
    ],
)
def test_the_earlier_backup_stays_whole_and_the_next_run_finishes(made, tmp_path, fault, is_first):
    drive, attic, saved = tmp_path / "backup", tmp_path / "attic", tmp_path / "saved"
    grown, _, deleted = (made.session(id) for id in ("grown", "rewritten", "deleted"))
    made.registry(["grown", "rewritten", "deleted"], pinned=["deleted"])
    if not is_first:
        back_up(made.store(FaultyDisk(attic)), str(drive))
        grown.write_bytes(grown.read_bytes() + frame(row("session/end-seed", 4)))
        made.session("rewritten", text="otherwise")
        made.spill(made.session("new").parent.name)
        shutil.rmtree(deleted.parent)
        made.registry(["grown", "rewritten", "new"])
    ours = [each for each in (drive, made.home.state) if each.exists()]
    for each in ours:
        shutil.copytree(each, saved / each.name)
    before = visible(drive)
    back_up(made.store(counting := FaultyDisk(attic)), str(drive))
    after = visible(drive)

    for step in range(counting.steps):
        for each in (drive, made.home.state):
            shutil.rmtree(each)
        for each in ours:
            shutil.copytree(saved / each.name, each)
        disk = Unplugged(attic, fault, step, [drive]) if fault == "unplugged" else FaultyDisk(attic, fault, step)
        try:
            back_up(made.store(disk), str(drive))
        except (Killed, Problem, OSError):
            disk.cut_power()
        if (away := tmp_path / "away").exists():
            assert not visible(drive), step
            shutil.rmtree(drive, ignore_errors=True)
            away.rename(drive)

        now, trashed = visible(drive), snapshot(drive / "dshkeep/trash", ours=True).values()
        assert all(content in (before.get(path), after.get(path)) for path, content in now.items()), step
        for path, content in before.items():
            if path.suffix == ".zstd":
                assert now[path].startswith(content) or content in trashed, step
        assert is_first or Stores(drive / "storages").lists["pinned"] == ["deleted"]
        assert back_up(made.store(FaultyDisk(attic)), str(drive)).unreached == []
        assert visible(drive) == after, step
