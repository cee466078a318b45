"""Bringing a backup up to date. All is first written to a staging folder and made durable; then it is only renamed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from dshkeep import jsonio
from dshkeep.dsh.home import id_of_folder
from dshkeep.dsh.lock import is_live
from dshkeep.dsh.session import Session, read_folder, read_session
from dshkeep.dsh.stores import STORE_NAMES
from dshkeep.engine.disk import Disk, is_folder, read_blocks
from dshkeep.engine.index import LEDGER
from dshkeep.engine.kinds import Kind
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject, Trash, numbered
from dshkeep.errors import Problem
from dshkeep.operations.carry import carried
from dshkeep.operations.carry.backup import ledger
from dshkeep.operations.carry.backup.copying import Copied, Job, copy
from dshkeep.operations.carry.backup.folder import held_folders
from dshkeep.operations.carry.backup.marks import stage_stores
from dshkeep.operations.carry.backup.report import Report
from dshkeep.operations.carry.cargo import Cargo, cargo_of
from dshkeep.operations.common.survey import Survey

STAGING = "incoming"
_FILES_PER_PROCESS = 400
# The backup is as whole as the home is. Users delete uploads and projects on purpose.
_ABSENT_AT_HOME = ("carry-attachment-missing", "scratch-unseen")


class Update:
    def __init__(
        self, store: Store, backup: Store, record: carried.Carried, before: ledger.Ledger, report: Report
    ) -> None:
        self._store, self._backup, self._disk, self._report = store, backup, store.disk, report
        self._record, self._names, self._ledger = record, carried.Names(record.names), before
        self._root, self._staging = str(backup.home.root), backup.home.state / STAGING
        self._held = held_folders(backup.home)
        self._earlier: list[Item] = []
        self._moved: list[Path] = []
        """Folders whose session now belongs in another project."""
        self._superseded: list[Path] = []
        """Logs in an older format, and the caches of logs that were rewritten."""
        self._changed: set[str] = set()
        self.behind: set[str] = set()
        """The sessions whose log was not taken."""

    def run(self, sessions: Sequence[Session], stamps: dict[str, int], now: int) -> None:
        disk = self._disk
        disk.remove(self._staging)
        disk.pour_folder(str(self._backup.home.state), STAGING)
        try:
            cargoes = cargo_of(Survey(self._store, lenient=True), sessions) if sessions else []
            self._stage_belongings(self._stage_logs(cargoes, stamps))
            self._stage_earlier_copies(now)
            self._stage_records(now)
            disk.sync_poured(self._staging)
            # Writing the trash's manifest makes any folder that is missing, even where a drive has been.
            (self._backup.home.root / carried.RECORD).stat()
            self._commit()
        except BaseException:
            with suppress(OSError):  # Or the next run does.
                disk.remove(self._staging)
            raise
        disk.remove(self._staging)
        self._report.copied = len(self._changed)

    def _copy(self, jobs: list[Job]) -> list[Copied]:
        work = partial(copy, self._disk, str(self._staging))
        results = map_in_processes(work, jobs, Copied, _FILES_PER_PROCESS, self._store.progress)
        self._report.bytes += sum(each.size for each in results)
        return results

    def _fail(self, session: Session, code: str, **details: object) -> None:
        self._report.unreached.append(Problem(code, id=session.id, title=session.title, **details))
        if entry := self._ledger.sessions.get(session.id):
            entry.stamp = 0

    def _stage_logs(self, cargoes: list[Cargo], stamps: dict[str, int]) -> list[Cargo]:
        """Returns the cargoes whose log is, or will be, in the backup."""
        jobs: list[tuple[Cargo, Job]] = []
        taken = []
        for cargo in cargoes:
            session = cargo.session
            self._report.remarks += cargo.remarks
            for problem in cargo.problems:
                (self._report.remarks if problem.code in _ABSENT_AT_HOME else self._report.unreached).append(problem)
            entry = self._ledger.sessions.setdefault(session.id, ledger.Entry(0, {}))
            entry.stamp = 0 if cargo.problems else stamps[session.id]
            if not (cargo.files and session.cited):
                self.behind.add(session.id)
                continue
            source, place = cargo.files[0].path, self._names.stored(cargo.files[0].place)
            folder = self._held.get(place.split("/")[2])
            if self._is_unchanged(entry, source, place):
                taken.append(cargo)
            elif folder and is_live(folder):
                self.behind.add(session.id)
                self._fail(session, "backup-in-use", path=folder)
            else:
                jobs.append(
                    (cargo, Job("log", source, place, folder and read_folder(folder).log_path, session.cited.size))
                )
        for (cargo, job), copied in zip(jobs, self._copy([job for _, job in jobs]), strict=True):
            if self._take_log(cargo, job, copied):
                taken.append(cargo)
        return taken

    def _is_unchanged(self, entry: ledger.Entry, source: str, place: str) -> bool:
        stamps = entry.files.get(place)
        return stamps is not None and stamps == (ledger.of_original(source), ledger.of_copy(f"{self._root}/{place}"))

    def _take_log(self, cargo: Cargo, job: Job, copied: Copied) -> bool:
        session, verdict = cargo.session, copied.verdict
        if verdict in ("damaged", "damaged-too", "unreadable"):
            others = (each for each in cargo.problems if each.code == "carry-damaged")
            for repeated in others:
                self._report.unreached.remove(repeated)
            code = {"damaged": "backup-kept-good", "damaged-too": "backup-damaged"}.get(verdict, "backup-not-copied")
            self._fail(session, code, path=job.source, cause=copied.cause)
        if verdict in ("damaged", "unreadable", "same"):
            # An empty folder of the same id in another project would stop DSH from listing any.
            self._disk.remove((self._staging / job.place).parent)
        if verdict in ("damaged", "unreadable"):
            self.behind.add(session.id)
            return False
        is_all = verdict != "damaged-too" and copied.is_all
        self._ledger.sessions[session.id].files[job.place] = copied.stamps if is_all else (0, copied.stamps[1])
        if verdict != "same":
            self._changed.add(session.id)
            self._held.setdefault(job.place.split("/")[2], "")
        if job.held and verdict != "same":
            held, target = Path(job.held), Path(self._root, job.place)
            if verdict == "rewritten":
                self._earlier.append(self._earlier_copy(held))
            if not (target.parent.exists() and target.parent.samefile(held.parent)):
                self._moved.append(held.parent)
            elif held.name != target.name:
                self._superseded.append(held)
        return True

    def _earlier_copy(self, log: Path) -> Item:
        home = self._backup.home
        was = read_session(str(log.parent), str(home.caches))
        parts = [Part("folder", home.portable(log.parent), log.stat().st_size)]
        if (cache := home.cache_of(was.id)) and cache.is_file():
            parts.append(Part("cache", home.portable(cache), cache.stat().st_size))
            self._superseded.append(cache)
        kind = "subagent" if was.is_subagent else "fork" if was.seeded else "session"
        times = was.created, was.last_active
        return Item(
            Kind.SESSION,
            Subject(was.id, was.title, kind, was.parent, was.cwd, *times, was.seeded, was.label),
            tuple(parts),
        )

    def _stage_belongings(self, cargoes: list[Cargo]) -> None:
        jobs: dict[str, Job] = {}
        users: list[tuple[Session, str]] = []
        superseded = set(map(self._backup.home.portable, self._superseded))
        tops = set(os.listdir(self._root))
        for cargo in cargoes:
            entry, log = self._ledger.sessions[cargo.session.id], self._names.stored(cargo.files[0].place)
            kept = {log: entry.files[log]}
            for file in cargo.files[1:]:
                place = self._names.stored(file.place)
                if place not in superseded and self._is_unchanged(entry, file.path, place):
                    kept[place] = entry.files[place]
                    continue
                users.append((cargo.session, place))
                if place not in jobs:
                    held = f"{self._root}/{place}"
                    is_held = place.partition("/")[0] in tops and place not in superseded and os.path.isfile(held)
                    jobs[place] = Job(file.role, file.path, place, held if is_held else None)
            entry.files = kept
        results = dict(zip(jobs, self._copy(list(jobs.values())), strict=True))
        for session, place in users:
            copied = results[place]
            if copied.verdict in ("new", "same"):
                self._ledger.sessions[session.id].files[place] = copied.stamps
                self._changed.update([session.id] * (copied.verdict == "new"))
            elif copied.verdict != "gone":
                code = "backup-kept-good" if copied.verdict == "damaged" else "backup-not-copied"
                self._fail(session, code, path=jobs[place].source, cause=copied.cause)

    def _stage_earlier_copies(self, now: int) -> None:
        """They are copied to the trash, not moved, so that the session is never absent."""
        if not self._earlier:
            return
        backup, staging = self._backup, self._backup.home._replace(root=self._staging)
        operation, trash = backup.journal.next_id(backup.trash.operations()), Trash(staging, self._disk)
        items = numbered(self._earlier, operation, now)
        for item in items:
            for part in item.parts:
                source, slot = backup.home.locate(part.path), trash.slot(item, part)
                if part.role == "folder":
                    source = Path(read_folder(str(source)).log_path or "")
                    slot /= source.name
                self._disk.pour(str(self._staging), staging.portable(slot), read_blocks(source))
            self._report.remarks.append(item.problem("backup-rewritten", item=item.key))
        trash.add(operation, items)

    def _stage_records(self, now: int) -> None:
        store, held = self._store, set(map(id_of_folder, self._held))
        try:
            if store.catalog.doubt("storages") is None:
                stage_stores(self._disk, store.home, self._backup.home, self._staging, held, set(store.catalog.by_id))
        except Problem as problem:
            self._report.unreached.append(problem)
        self._report.sessions = len(held)
        self._record.made, self._record.names = now, self._names.changed
        self._disk.pour(str(self._staging), carried.RECORD, [jsonio.encode(self._record)])
        copies = (self._staging / "storages" / name for name in STORE_NAMES)
        self._ledger.stores = (
            () if self._report.unreached else (*self._ledger.stores, *map(ledger.of_copy, map(str, copies)))
        )
        self._ledger.sessions = {id: each for id, each in self._ledger.sessions.items() if id in store.catalog.by_id}
        self._disk.pour(str(self._staging), LEDGER, [jsonio.encode(self._ledger)])

    def _commit(self) -> None:
        """A kill between any two steps leaves each log old or new, with all that it cites."""
        disk, staging, root = self._disk, self._staging, self._backup.home.root
        for name in sorted(set(os.listdir(staging)) - {"sessions", "storages", LEDGER}):
            _graft(disk, staging / name, root / name)
        disk.sync()
        for cache in (each for each in self._superseded if each.suffix == ".json"):
            disk.remove(cache)
        # One id in two folders stops DSH from listing any, so for this moment it is only in the trash.
        for number, folder in enumerate(self._moved):
            disk.publish(folder, staging / f"moved-{number}")
        disk.sync()
        _graft(disk, staging / "sessions", root / "sessions")
        disk.sync()
        for older in self._superseded:
            disk.remove(older)
        for folder in self._moved:
            disk.remove_if_empty(folder.parent)
        _graft(disk, staging / "storages", root / "storages")
        disk.sync()
        disk.publish(staging / LEDGER, self._backup.home.state / LEDGER)
        disk.sync()


def _graft(disk: Disk, staged: Path, target: Path) -> None:
    """Move a tree into another. A folder that is new there takes one rename, however much it holds."""
    if is_folder(staged) and is_folder(target):
        for name in sorted(os.listdir(staged)):
            _graft(disk, staged / name, target / name)
    elif os.path.lexists(staged):
        if is_folder(staged) or is_folder(target):
            disk.remove(target)  # A scratch file has become a folder, or the reverse.
        disk.publish(staged, target)
