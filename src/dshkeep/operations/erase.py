"""`erase`: replace a string everywhere, for good. The string is never stored, so this is atomic file by file."""

from __future__ import annotations

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from io import FileIO
from pathlib import Path

from msgspec import Struct

from dshkeep.dsh.erasing import Eraser
from dshkeep.dsh.home import NEWEST_FORMAT
from dshkeep.dsh.needle import ERASED, LONGEST, SHORTEST, Needle
from dshkeep.dsh.rewrite import rewritten
from dshkeep.dsh.session import SQLITE, Session
from dshkeep.dsh.stores import unknown_version
from dshkeep.engine import index
from dshkeep.engine.editing import Editor, editing
from dshkeep.engine.journal import COMMITTED, Operation
from dshkeep.engine.readings import Readings
from dshkeep.engine.recovery import settle_journal
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.erase_files import Held, erased_file, examine, log_changes
from dshkeep.operations.inventory.places import Place, places

_SHORTEST_WORD = 16


class Hit(Struct):
    kind: str
    path: str
    id: str | None
    title: str | None
    matches: int


class Findings(Struct):
    matches: int
    places: list[Hit]
    unreached: list[Problem]


class Erasure:
    def __init__(self, store: Store, strings: Sequence[str]) -> None:
        for text in strings:
            if len(text) < SHORTEST or len(set(text)) < 4:
                raise Problem("erase-too-short", shortest=SHORTEST)
            if len(text) > LONGEST:
                raise Problem("erase-too-long", longest=LONGEST)
            is_word = text.isascii() and text.isalpha() and len(text) < _SHORTEST_WORD and text[1:].islower()
            if is_word or text in ERASED:
                raise Problem("erase-too-common")
        self._store, self._needle = store, Needle(strings)
        self._readings = Readings(partial(examine, self._needle), Held, lasts=lambda held: not held.cause)
        self._reachable: list[Place] = []

    def find(self) -> Findings:
        """Looks at every place. Of those that it has looked at before, it reads the ones that have changed."""
        store, everywhere = self._store, places(self._store)
        seen = self._readings.of({place.path: place for place in everywhere}, store.progress)
        if any(seen[each.path].in_structure for each in everywhere):
            raise Problem("erase-in-structure")
        unreached = [each for each in store.catalog.remarks if each.code != "link-not-followed"]
        self._reachable = []
        for place in (each for each in everywhere if seen[each.path].matches or seen[each.path].cause):
            if problem := self._obstacle(place, seen[place.path]):
                unreached.append(problem)
            else:
                self._reachable.append(place)
        hits = [
            Hit(each.kind, each.path, each.id, self._masked(each.title), seen[each.path].matches)
            for each in self._reachable
        ]
        return Findings(sum(hit.matches for hit in hits), hits, list({repr(each): each for each in unreached}.values()))

    def _masked(self, title: str | None) -> str | None:
        return title and self._needle.erase(title)[0]

    def _obstacle(self, place: Place, held: Held) -> Problem | None:
        store = self._store
        if held.cause:
            return Problem("erase-unreadable", path=place.path, cause=self._masked(held.cause))
        if place.kind == "store" and (unknown := unknown_version(Path(place.path))):
            return unknown
        if place.kind == "foreign":
            return Problem("erase-foreign", path=place.path)
        if place.kind == "upload" or held.is_binary:
            return Problem("erase-upload", path=place.path)
        if place.kind in ("log", "cache") and (session := store.catalog.by_id.get(place.id or "")):
            if session.problem == SQLITE:
                return Problem("erase-beside-sqlite", path=place.path)
            problem = session.refusal or store.hosts.edit_refusal(session)
            return problem and self._without_title(problem)
        return None

    def _without_title(self, problem: Problem) -> Problem:
        """A title, or the label of a job, may be the very place where the string is."""
        details = json.loads(
            json.dumps(problem.details, default=lambda each: getattr(each, "kind", None) and {"kind": each.kind})
        )
        return Problem(problem.code, **Eraser(self._needle).value(details))

    def apply(self) -> tuple[int, list[Problem]]:
        """How many matches were erased, and what still holds the string."""
        store = self._store
        with store.locked():
            store.hosts.disconnect()
            if stuck := settle_journal(store):
                raise stuck[0][1]
            before, operation = self.find(), self._record()
            if not self._reachable:
                return 0, before.unreached
            store.journal.begin(operation, COMMITTED)
            index.discard(store.home, store.disk)
            failures = self._erase_everywhere()
            store.journal.advance(operation, None)
            after = self.find()
        left = [Problem("erase-left", path=hit.path) for hit in after.places]
        return before.matches - after.matches, [*after.unreached, *failures, *left]

    def _record(self) -> Operation:
        store, ids = self._store, dict.fromkeys(each.id for each in self._reachable if each.id)
        roots = store.home.portable(store.home.sessions), store.home.portable(store.home.storages)
        id = store.journal.next_id(store.trash.operations())
        return Operation(id, "erase", time.time_ns() // 1_000_000, list(ids), 0, [], [], [], *roots)

    def _erase_everywhere(self) -> list[Problem]:
        store, failures = self._store, []
        owned: dict[str | None, list[Place]] = defaultdict(list)
        for place in self._reachable:
            owned[place.id if place.kind in ("log", "cache") and place.id in store.catalog.by_id else None].append(
                place
            )
        sessions = {id: store.catalog.by_id[id] for id in owned if id}
        jobs = [partial(self._erase_session, sessions[id], each) for id, each in owned.items() if id]
        jobs += [partial(self._erase_file, place) for place in owned[None]]
        is_remembered = any(each.kind in ("cache", "store") for each in self._reachable) and store.hosts.any_unmanaged()
        for done, job in enumerate(jobs):
            store.progress(done, len(jobs))
            try:
                job()
            except Problem as problem:
                failures.append(self._without_title(problem))
            except (OSError, ValueError) as error:
                failures.append(Problem("system-error", cause=self._masked(cause_of(error))))
        return [*failures, Problem("erase-in-memory")] if is_remembered else failures

    def _erase_session(self, session: Session, known: list[Place]) -> None:
        with editing(self._store, session) as editor:
            # DSH writes a last cache record as it lets go of a session.
            cache = Place("cache", str(self._store.home.caches / f"{session.id}.json"))
            late = [cache] if examine(self._needle, cache).matches else []
            for place in {each.path: each for each in (*known, *late)}.values():
                is_current = place.path == str(editor.path) and editor.session.format == NEWEST_FORMAT
                if not (is_current and self._erase_validated(editor)):
                    self._erase_file(place)

    def _erase_validated(self, editor: Editor) -> bool:
        """False for a log that was damaged before, and so cannot be validated afterwards."""
        with FileIO(editor.path) as log:
            changes = log_changes(eraser := Eraser(self._needle), log)
        try:
            editor.replace(changes, eraser.rows)
        except Problem:
            if editor.is_sound():
                raise
            return False
        return True

    def _erase_file(self, place: Place) -> None:
        store, path, eraser = self._store, Path(place.path), Eraser(self._needle)
        if place.is_log:
            with FileIO(path) as log:
                staged = store.disk.stage(path, rewritten(log, log_changes(eraser, log)))
            store.disk.publish(staged, path)
        elif path == store.home.storages / "schedule.json" and store.hosts.managed:
            tasks = json.loads(b"".join(erased_file(eraser, place)))["tables"]["tasks"]
            for adapter in store.hosts.managed:
                adapter.call(
                    "replaceTasks", tasks={key: task for key, task in tasks.items() if ERASED in json.dumps(task)}
                )
        else:
            store.disk.write(path.resolve(), erased_file(eraser, place))
            if place.kind == "cache" and place.id and place.id not in store.catalog.by_id:
                store.hosts.forget([place.id], keep_cache=False)
        store.disk.sync()
