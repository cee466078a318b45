"""Importing a session: a new folder, or a log that went further in place of the one that is here.

The plan's `supply` writes all the new files into the operation's trash folder first, so that `make` only renames.
An undo takes the session to the trash as `rm` would, and only then comes here. What `withdraw` removes is therefore
always a copy from an import that never finished.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec import Struct, field

from dshkeep import jsonio
from dshkeep.dsh.home import LOCK_NAME, log_format
from dshkeep.dsh.log.course import count_steps, holds, read_course
from dshkeep.dsh.session import read_folder
from dshkeep.dsh.stores import WORKSPACE, Marks, Task
from dshkeep.engine import store_edits
from dshkeep.engine.disk import TEMP_SUFFIX, is_folder, staged_name
from dshkeep.engine.edits.edit import Edit
from dshkeep.engine.edits.place_files import digest_of
from dshkeep.engine.edits.replace_files import held
from dshkeep.engine.steps.take import move_out
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem

CACHE, SCHEDULES = "cache", "schedules"
_read_tasks = jsonio.Reader(list[Task])


class Extra(Struct, array_like=True):
    """Spilled output, a scratch file or the record of a scratch folder. Nothing was at `path` before."""

    path: str
    sha256: str


def staged(store: Store, item: Item, name: str = "") -> Path:
    """Where the item's new folder waits, or with a `name`, its cache, its schedules or the extra with that number."""
    return store.trash.folder.joinpath(item.operation, f"incoming{TEMP_SUFFIX}", item.key + (name and f".{name}"))


class BringIn(Edit, omit_defaults=True):
    stands_alone = True
    log: str
    """Where the new log belongs. The item's parts are the logs and the cache that it replaces."""
    steps: int
    """How far the new log goes, by `count_steps`."""
    size: int = 0
    beside: str | None = None
    """The id that it has in the source, if that is another."""
    marks: Marks | None = None
    """Without its schedules, whose text we do not keep."""
    schedules: int = 0
    extras: list[Extra] = field(default_factory=list)

    def make(self, store: Store, items: Sequence[Item]) -> None:
        (item,), disk, log = items, store.disk, store.home.locate(self.log)
        for number, extra in enumerate(self.extras):
            disk.move(staged(store, item, str(number)), store.home.locate(extra.path))
        if not item.parts:
            self._place_cache(store, item)  # First, since DSH looks for the title as soon as it sees the session.
            self._place_folder(store, item, log.parent)
            return
        with held(store, item.subject.id):
            if not self._is_as_planned(store, item):
                raise Problem("stale-plan")
            for part in item.parts:  # The newest log last: DSH must never find an older one alone.
                move_out(store, [Item(item.kind, item.subject, (part,), key=item.key)])
                disk.sync()
            self._place_cache(store, item)
            disk.move(staged(store, item) / log.name, log)

    def _is_as_planned(self, store: Store, item: Item) -> bool:
        """Whether nothing has been said here since. DSH may have added last rows as it let go of the session."""
        newest = store.home.locate(item.parts[-1].path)
        if read_folder(str(newest.parent)).log != newest.name:
            return False
        return holds(read_course(str(staged(store, item) / os.path.basename(self.log))), read_course(str(newest)))

    def _place_cache(self, store: Store, item: Item) -> None:
        if (cache := store.home.cache_of(item.subject.id)) and (new := staged(store, item, CACHE)).exists():
            store.disk.remove(cache)  # One that a session of this id left behind.
            store.disk.move(new, cache)

    def _place_folder(self, store: Store, item: Item, folder: Path) -> None:
        if not os.path.lexists(folder):
            store.disk.move(staged(store, item), folder)
            return
        with held(store, item.subject.id):  # An empty folder, or one with only a lock.
            if read_folder(str(folder)).log:
                raise Problem("stale-plan")
            name = os.path.basename(self.log)
            store.disk.move(staged(store, item) / name, folder / name)

    @classmethod
    def regroup(cls, store: Store, items: Sequence[Item], *, back: bool) -> None:
        edits = {item.subject.id: cls.of(item) for item in items}
        marks = {id: edit.marks for id, edit in edits.items() if edit.marks}
        if back:
            gone = [item.subject.id for item in items if not item.parts and item.subject.id not in store.catalog.by_id]
            if gone and _is_rolling_back(store, items[0]):
                store.hosts.forget(gone, keep_cache=False)
                store_edits.settle(store, dict.fromkeys(gone))
            return
        for item in items:
            if not os.path.isfile(log := store.home.locate(edits[item.subject.id].log)):
                raise Problem("not-back", path=str(log))
            if edits[item.subject.id].schedules:
                marks[item.subject.id].tasks = _read_tasks(staged(store, item, SCHEDULES).read_bytes())
        store.disk.remove(staged(store, items[0]).parent)
        store_edits.start_registry(store)
        lists = {name for each in marks.values() for name in each.lists if name.startswith(WORKSPACE)}
        for name in sorted(lists - store_edits.current_stores(store).lists.keys()):
            store_edits.add_workspace(store, name.removeprefix(WORKSPACE))
        store_edits.settle(store, marks)
        store.disk.sync()
        store.hosts.announce([item.subject.id for item in items if not item.parts])

    def obstacle(self, store: Store, item: Item) -> Problem | None:
        if (session := store.catalog.by_id.get(item.subject.id)) is None or not session.log_path:
            is_midway = not item.parts or store.journal.is_midway(item.key)
            return None if is_midway else item.problem("session-gone")
        if item.parts and Path(session.folder) != store.home.locate(self.log).parent:
            return item.problem("changed-again")
        if _steps_in(Path(session.log_path)) > self.steps:
            return item.problem("used-since", path=session.log_path)
        return store.hosts.edit_refusal(session) if item.parts or _is_rolling_back(store, item) else None

    def withdraw(self, store: Store, item: Item) -> None:
        disk, log = store.disk, store.home.locate(self.log)
        disk.remove(staged(store, item).parent)
        if not _is_rolling_back(store, item):
            if old_cache := item.part("cache"):  # A copy is in place, which DSH may have rewritten already.
                disk.remove(store.trash.slot(item, old_cache))
            return
        is_placed = not item.parts or os.path.lexists(store.trash.slot(item, item.parts[-1]))
        with held(store, item.subject.id) if is_folder(log.parent) else ExitStack():
            disk.remove(staged_name(log))
            if cache := store.home.cache_of(item.subject.id):
                disk.remove(staged_name(cache))
            if is_placed:
                for name in sorted(os.listdir(log.parent)) if is_folder(log.parent) else ():
                    if log_format(name) is not None and (name == log.name or not item.parts):
                        disk.remove(log.parent / name)
                kept = item.part("cache")
                if cache and (kept is None or os.path.lexists(store.trash.slot(item, kept))):
                    disk.remove(cache)
                disk.sync()
            for part in reversed(item.parts):
                if os.path.lexists(slot := store.trash.slot(item, part)):
                    with suppress(FileExistsError):  # It stays in the trash, and the user is told.
                        disk.move(slot, store.home.locate(part.path))
                        disk.sync()
            if not item.parts and is_folder(log.parent) and set(os.listdir(log.parent)) <= {LOCK_NAME}:
                disk.remove(log.parent)
                disk.remove_if_empty(log.parent.parent)

    def revert(self, store: Store, item: Item) -> None:
        """Attachments stay, since a running DSH may have come to cite them. `gc` takes those that nothing uses."""
        for extra in self.extras if _is_rolling_back(store, item) else ():
            store.disk.remove(staged_name(path := store.home.locate(extra.path)))
            if digest_of(path) == extra.sha256:
                store.disk.remove(path)


def _is_rolling_back(store: Store, item: Item) -> bool:
    return item.operation in store.journal.stages()


def _steps_in(log: Path) -> int:
    """A log that cannot be read may hold anything."""
    try:
        return count_steps(str(log))
    except ValueError:
        return sys.maxsize
