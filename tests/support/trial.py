"""An operation on a hand-made home, set up so that each of its write steps can fail in turn."""

import itertools
import shutil

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.recovery import recover
from dshkeep.errors import Problem
from dshkeep.operations.carry.importing import Import
from dshkeep.operations.doctor.doctor import Fix
from dshkeep.operations.doctor.mv import Move
from dshkeep.operations.gc.gc import OPTIONAL, Gc
from dshkeep.operations.scratch.gc import note_who_is_gone, plan_collection
from dshkeep.operations.scratch.isolation import Isolate
from dshkeep.operations.sessions.marks import Archive, Pin, Unarchive, Unpin
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.undo import Undo
from dshkeep.operations.turns.rm import RemoveTurns
from dshkeep.operations.uploads.rm import RemoveUploads
from tests.support.attachments import attach, send_upload
from tests.support.faults import FaultyDisk, Killed
from tests.support.made import CWD, Made, do, frame, row, snapshot
from tests.support.planners import keep, purge, restore


def remove(store):
    return Remove(("alpha", "beta", "helper")).plan(store)


def remove_for_good(store):
    return Remove(("alpha", "beta", "helper"), purge=True).plan(store)


def remove_turn(store):
    return RemoveTurns("alpha", (1,)).plan(store)


def reclaim(store):
    return Gc(OPTIONAL).plan(store)


def reclaim_for_good(store):
    return Gc(OPTIONAL, purge=True).plan(store)


def remove_upload(store):
    return RemoveUploads("alpha", ("report.pdf",)).plan(store)


def move(store):
    return Move(CWD, str(project_of(store))).plan(store)


def isolate(store):
    return Isolate(str(project_of(store)), on=True).plan(store)


def unisolate(store):
    return Isolate(str(project_of(store)), on=False).plan(store)


def collect_scratch(store):
    return plan_collection(store, Settings(scratch_empty_minutes=0, scratch_gone_hours=0))


def bring_in(store):
    return Import(str(store.home.root.parents[1] / "source/home"), schedules=True).plan(store)


def project_of(store):
    return store.home.root.with_name("project")


OPERATIONS = {
    "mv": [move],
    "mv-undo": [move, Undo(None).plan],
    "import": [bring_in],
    "import-undo": [bring_in, Undo(None).plan],
    "restore": [remove, restore("beta", "helper")],
    "archive": [Unarchive(("beta",)).plan, Pin(("beta",)).plan, Archive(("beta",)).plan],
    "archive-undo": [Unarchive(("beta",)).plan, Pin(("beta",)).plan, Archive(("beta",)).plan, Undo(None).plan],
    "unarchive": [Unarchive(("beta",)).plan],
    "pin": [Pin(("bystander",)).plan],
    "unpin": [Unpin(("alpha",)).plan],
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
    "purge": [remove, purge()],
    "rm-purge": [remove_for_good],
    "repair": [Fix().plan],
    "repair-undo": [Fix().plan, Undo(None).plan],
    "upload-rm": [remove_upload],
    "upload-undo": [remove_upload, Undo(None).plan],
    "upload-purge": [remove_upload, purge()],
    "gc-purge": [reclaim_for_good],
    "gc": [reclaim],
    "gc-undo": [reclaim, Undo(None).plan],
}


class Trial:
    maker, operations = Made, OPERATIONS

    def __init__(self, base, operation, other_disks=False):
        self.base, self.work = base, base / "work"
        self.made = self.maker(self.work).rich().with_work()
        self.mounts = (self.made.temp, self.made.home.sessions, self.made.project) if other_disks else ()
        if operation.startswith("repair"):
            log = self.made.session("broken")
            log.write_bytes(log.read_bytes() + frame(row("turn/start", 9, turn=5)))
            self.made.registry(["alpha", "bystander", "beta", "broken"])
        if operation.startswith("upload"):
            send_upload(self.made, "alpha", "report.pdf")
        self.moves_all = operation.startswith("mv")
        self.imports = operation.startswith("import")
        if self.imports:
            self.make_source(Made(base / "source"))
        if self.moves_all or self.imports:
            registry = self.made.read("workspace")
            registry["tables"]["workspaces"]["new"] = {"path": str(self.made.project), "sessionIds": []}
            self.made.write("workspace", 2, registry["global"], registry["tables"])
        if operation.startswith("scratch-gc"):
            self.made.scratch("departed", **{"left.txt": "behind"})
            self.made.scratch("beta")
            note_who_is_gone(self.made.store())
        *earlier, self.planner = self.operations[operation]
        for planner in earlier:
            do(self.made.store(), planner)
        self.old = self.state()
        self.save("start")
        self.outcome = do(self.made.store(self.disk()), self.planner)
        self.new = self.state()
        assert self.old != self.new

    def make_source(self, source):
        """It has a session that went further, and a new one with a pin, a schedule, an upload and a scratch file."""
        source.session("alpha")
        attach(source, "alpha", 1)
        source.session("newcomer", cwd=str(self.made.project))
        send_upload(source, "newcomer", "report.pdf")
        source.scratch("newcomer", **{"draft.txt": "a draft"})
        source.registry([], pinned=["newcomer"])
        source.schedules("newcomer")

    def disk(self, fault=None, at=None):
        return FaultyDisk(self.base / "attic", fault, at, self.mounts)

    def state(self):
        files = self.made.state()
        if not self.imports or any("newcomer" in path.parts for path in files):  # A rollback leaves these for `gc`.
            files |= snapshot(self.made.root / "attachments")
        files |= snapshot(self.made.home.state / "trash", ours=True)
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
