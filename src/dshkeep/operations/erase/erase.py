"""`erase`: replace a string everywhere, for good. The string is never stored, so this is atomic file by file."""

from __future__ import annotations

import json
import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from dshkeep.dsh.edit.erase import Eraser
from dshkeep.dsh.edit.needle import ERASED, LONGEST, SHORTEST, Needle
from dshkeep.dsh.home import EDITABLE_FORMATS
from dshkeep.dsh.session import Session
from dshkeep.dsh.stamps import stamp_of
from dshkeep.engine import index, transfers
from dshkeep.engine.apply import replanned
from dshkeep.engine.editing import LogEditor, editing
from dshkeep.engine.journal import COMMITTED, Operation
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.jsonio import out_of_memory
from dshkeep.operations.carry.backup.holding import after_erase
from dshkeep.operations.erase import uploads
from dshkeep.operations.erase.check import files_holding, unsearched
from dshkeep.operations.erase.files import erased_file, examine, log_changes
from dshkeep.operations.erase.plan import ErasePlan, Guard, Planner, left_in, left_in_image, masked, reported
from dshkeep.operations.erase.receipts import Receipts
from dshkeep.operations.inventory.places import JSON, LOG, Place

_CREDENTIALS = (".credentials.yaml", ".env")


class Erase(Struct):
    """The string itself, or the ids of findings of `secrets`."""

    text: str = ""
    findings: tuple[str, ...] = ()


class Erased(NamedTuple):
    matches: int
    unreached: list[Problem]
    """What still holds the string, or may."""
    remarks: list[Problem]


class Erasure:
    def __init__(self, store: Store, strings: Sequence[str]) -> None:
        for text in strings:
            if len(text) < SHORTEST or len(set(text)) < 4:
                raise Problem("erase-too-short", shortest=SHORTEST)
            if len(text) > LONGEST:
                raise Problem("erase-too-long", longest=LONGEST)
            if text in ERASED:
                raise Problem("erase-too-common")
        self._store, self._strings, self._needle = store, strings, Needle(strings)
        self.plan = Planner(store, self._needle).plan

    def apply(self, digest: str) -> Erased:
        store, remarks = self._store, list[Problem]()
        if store.hosts.is_sandboxed:
            raise Problem("sandboxed")
        with replanned(store, self.plan, lambda plan: plan.digest == digest) as (plan, _stuck):
            store.hosts.report_lapse = remarks.append
            index.discard(store.home, store.disk)
            transfers.discard(store.home, store.disk)
            cleaning = _Cleaning(store, plan)
            if plan.hits:
                store.journal.begin(operation := self._record(plan), COMMITTED)
                cleaning.run()
                store.journal.advance(operation, None)
                store.hosts.alert_tabs(repaired=False)
            left, credentials = self._checked(plan, [*plan.obstacles, *cleaning.failures])
            in_backups = after_erase(store, self._strings)
        unreached = reported(self._needle, left) + [Problem("erase-in-memory")] * cleaning.may_come_back
        remarks = [masked(self._needle, each) for each in (*remarks[:1], *credentials, *in_backups)]
        return Erased(cleaning.matches, unreached, remarks)

    def _record(self, plan: ErasePlan) -> Operation:
        store, ids = self._store, dict.fromkeys(each.id for each in plan.changes if each.id)
        roots = store.home.portable(store.home.sessions), store.home.portable(store.home.storages)
        id = store.journal.next_id(store.trash.operations())
        return Operation(id, "erase", time.time_ns() // 1_000_000, list(ids), 0, [], [], [], *roots)

    def _checked(
        self, plan: ErasePlan, known: list[tuple[str, Problem]]
    ) -> tuple[list[tuple[str, Problem]], list[Problem]]:
        """What still holds the string, and separately DSH's credentials. The plan only names what is found."""
        store, left, credentials = self._store, list(known), []
        explained = tuple(os.path.join(path, "") for path, _ in known)
        store.hosts.refresh()
        by_path, guard = {place.path: place for place in plan.everywhere}, Guard(store)
        spills = {Path(place.path).parent for place in plan.everywhere if place.kind == "spill"}
        temps = {str(folder.parent) for each in spills for folder in (each, *each.parents) if _is_dsh_temp(folder)}
        for path, cause in files_holding(store, self._strings, temps).items():
            if os.path.join(path, "").startswith(explained):
                continue
            place = by_path.get(path) or self._new_place(path)
            if Path(path) in (store.home.root / name for name in _CREDENTIALS):
                credentials += [] if cause else [Problem("erase-credentials", path=path)]
            elif cause:
                left.append((path, Problem("erase-unreadable", id=place.id, title=place.title, path=path, cause=cause)))
            else:
                left.append((path, guard.obstacle(place) or left_in_image(store, path) or left_in(place)))
        named = {path for path, _ in left}
        left += [(path, each) for each in unsearched(store) if (path := str(each.details["path"])) not in named]
        return left, credentials

    def _new_place(self, path: str) -> Place:
        """For a file that the plan did not know, such as one that DSH has written since."""
        for session in self._store.catalog.sessions:
            if path.startswith(os.path.join(session.folder, "")) or Path(path) == self._store.home.cache_of(session.id):
                return Place("log", path, LOG, session.id, session.title, session.folder)
        return Place("spill" if any(map(_is_dsh_temp, Path(path).parents)) else "foreign", path)


def _is_dsh_temp(folder: Path) -> bool:
    return folder.name.startswith(("dsh-spill-", "dsh-subprocess-", "dsh-workspace-changes-"))


class _Cleaning:
    """Carries out a plan. One file's failure does not hold up the others."""

    def __init__(self, store: Store, plan: ErasePlan) -> None:
        self._store, self._plan, self._terms = store, plan, plan.terms
        self._receipts = Receipts(store)
        self._done: set[Place] = set()
        self.failures: list[tuple[str, Problem]] = []
        self.matches = 0
        self.may_come_back = False

    def run(self) -> None:
        store, plan = self._store, self._plan
        in_memory = (place.kind in ("cache", "store") for place in plan.changes)
        self.may_come_back = any(in_memory) and store.hosts.any_unmanaged()
        stored = []
        for upload in plan.uploads:
            with self._attempt(*upload.files):
                uploads.store_cleaned(store, self._terms, upload)
                stored.append(upload)
        # A log must not cite an upload's new hash unless the cleaned upload was really stored.
        waiting = {place for each in plan.uploads if each not in stored for place in plan.citers[each.sha256]}
        guard, owned = Guard(store), defaultdict(list)
        # Logs last: a short piece in a title is known for what it is only while a log holds the whole string.
        for place in sorted(plan.changes.keys() - waiting, key=lambda place: (place.form == LOG, place.path)):
            session = guard.session_of(place)
            owned[session.folder if session else None].append(place)
        for done, place in enumerate(loose := owned.pop(None, [])):
            store.progress(done, len(loose) + len(owned))
            with self._attempt(place):
                if problem := guard.obstacle(place):
                    raise problem
                self._erase(place)
        for done, (folder, files) in enumerate(owned.items(), len(loose)):
            store.progress(done, len(loose) + len(owned))
            with self._attempt(*files):
                self._erase_session(guard.sessions[folder or ""], files)
        for upload in stored:
            with self._attempt(*upload.files):
                self._remove_old(upload)

    @contextmanager
    def _attempt(self, *files: Place) -> Iterator[None]:
        try:
            yield
        except (Problem, OSError, ValueError, MemoryError) as error:
            cause = cause_of(out_of_memory() if isinstance(error, MemoryError) else error)
            for place in (each for each in files if each not in self._done):
                failure = Problem("erase-failed", id=place.id, title=place.title, path=place.path, cause=cause)
                self.failures.append((place.path, error if isinstance(error, Problem) else failure))

    def _remove_old(self, upload: uploads.Upload) -> None:
        needle, changes = self._terms.needle, self._plan.changes
        obstructed = {path for path, _ in self._plan.obstacles}
        citers = (each for each in self._plan.citers[upload.sha256] if each in changes or each.path in obstructed)
        if behind := next((each for each in citers if each.form == LOG and each not in self._done), None):
            raise Problem("erase-upload-waits", id=behind.id, title=behind.title, path=upload.place.path)
        if unseen := self._plan.unseen_logs:
            raise Problem("erase-upload-unsure", path=upload.place.path, unseen=unseen[0])
        uploads.remove_old(self._store, needle, upload)
        self.matches += 0 if upload.is_binary else upload.matches

    def _erase_session(self, session: Session, known: list[Place]) -> None:
        with editing(self._store, session) as editor:
            # DSH writes a last cache record as it lets go of a session.
            cached = self._store.home.cache_of(session.id)
            late = [Place("cache", str(cached), JSON, session.id)] if cached else []
            late = [place for place in late if examine(self._terms, place).changes]
            for place in {each.path: each for each in (*late, *known)}.values():
                is_current = place.path == str(editor.path) and editor.session.format in EDITABLE_FORMATS
                self._erase(place, editor if is_current else None)

    def _erase(self, place: Place, editor: LogEditor | None = None) -> None:
        if os.path.lexists(place.path):  # DSH drops a cache, and sweeps spilled output, without any lock.
            with self._receipts.following(place):
                if not (editor and self._erase_validated(editor)):
                    self._erase_file(place)
            self._store.disk.sync()
        self._done.add(place)
        self.matches += held.matches if (held := self._plan.changes.get(place)) else 0

    def _erase_validated(self, editor: LogEditor) -> bool:
        """False for a log that was damaged before, and so cannot be validated afterwards."""
        with FileIO(editor.path) as log:
            changes = log_changes(eraser := Eraser(self._terms, editor.session.id), log)
        try:
            editor.replace(changes, eraser.rows)
        except Problem:
            if editor.is_sound():
                raise
            return False
        return True

    def _erase_file(self, place: Place) -> None:
        store, eraser = self._store, Eraser(self._terms, place.id)
        if Path(place.path) == store.home.storages / "schedule.json" and store.hosts.managed:
            tasks = json.loads(b"".join(erased_file(eraser, place)))["tables"]["tasks"]
            for adapter in store.hosts.managed:
                adapter.call(
                    "replaceTasks", tasks={key: task for key, task in tasks.items() if ERASED in json.dumps(task)}
                )
            return
        # A new file takes the old one's name, so another name of the old one, as in the project, keeps its content.
        path = Path(place.path).resolve() if place.kind == "store" else Path(place.path)
        before = stamp_of(path)
        staged = store.disk.stage(path, erased_file(eraser, place))
        if stamp_of(path) != before:
            store.disk.remove(staged)
            raise Problem("erase-being-written", id=place.id, title=place.title, path=place.path)
        store.disk.publish(staged, path)
        if place.kind == "cache" and place.id and place.id not in store.catalog.by_id:
            store.hosts.forget([place.id], keep_cache=False)
