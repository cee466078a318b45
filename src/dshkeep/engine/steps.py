"""The three things that happen to an item: taken, put back, destroyed. The last two can be repeated safely."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from dshkeep.dsh import legacy
from dshkeep.dsh.home import LOCK_NAME
from dshkeep.dsh.lock import Release, lock_session, try_lock
from dshkeep.dsh.session import Session, is_unchanged
from dshkeep.engine import index, marking
from dshkeep.engine.edits import editor_of
from dshkeep.engine.obstacles import blocked_part, obstacle
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part
from dshkeep.errors import Problem


@contextmanager
def holding(sessions: Iterable[Session]) -> Iterator[None]:
    """Hold DSH's locks on `sessions`, which must still be as they were read."""
    with ExitStack() as locks:
        for session in sessions:
            # Asked before locking too, since locking an old format adds a file to its folder.
            unchanged = is_unchanged(session) or not session.stamp
            log_before = _log_version(session)
            if not unchanged or (release := lock_session(session.folder)) is None:
                raise Problem("stale-plan")
            locks.callback(release)
            if _log_version(session) != log_before:
                raise Problem("stale-plan")
        yield


def _log_version(session: Session) -> tuple[int, int] | None:
    status = os.lstat(session.log_path) if session.log_path else None
    return status and (status.st_size, status.st_mtime_ns)


def move_out(store: Store, items: Iterable[Item]) -> None:
    for item in items:
        for part in item.files:
            source = store.home.locate(part.path)
            # DSH sweeps spilled output, and drops a cache record, without taking any lock.
            if part.role == "folder" or os.path.lexists(source):
                store.disk.move(source, store.trash.slot(item, part))
                if part.role == "spill" and source.parent.name.startswith("session-"):
                    store.disk.remove_if_empty(source.parent)


def cut_entries(store: Store, items: Iterable[Item]) -> None:
    """Take the items' entries out of DSH's legacy files, rewriting each file once."""
    for path, slots in _entries_by_file(store, items).items():
        if table := legacy.read_table(path):
            with path.open("rb") as file:
                for entry in table.entries:
                    if entry.key in slots:
                        store.disk.write(slots[entry.key][1], legacy.read_span(file, entry.start, entry.end))
            store.disk.sync()
            store.disk.write(path.resolve(), legacy.rewritten(path, table, drop=slots, add=()))


def _entries_by_file(store: Store, items: Iterable[Item]) -> dict[Path, dict[str, tuple[int, Path]]]:
    files: dict[Path, dict[str, tuple[int, Path]]] = defaultdict(dict)
    for item in items:
        for part in item.parts:
            if part.entry is not None:
                files[store.home.locate(part.path)][item.subject.id] = part.entry, store.trash.slot(item, part)
    return files


def regroup(store: Store, items: Sequence[Item], *, back: bool) -> None:
    for item in {item.kind: item for item in items if item.edit is not None}.values():
        if act := getattr(editor_of(item), "regroup", None):
            act(store, [each for each in items if each.kind == item.kind], back=back)


class Returned(NamedTuple):
    items: list[Item]
    remains: list[Item]
    """What is left of them in the trash."""
    problems: list[Problem]


def put_back(store: Store, items: Sequence[Item]) -> Returned:
    """Return `items` to DSH. What is in the way is kept, and ours stays trashed."""
    store.refresh()
    left: list[Problem] = []
    returned, remains, touched = [], [], set[str]()
    # Subagents first, so that a parent never appears without them.
    for done, item in enumerate(reversed(items)):
        store.progress(done, len(items))
        if item.edit is not None and item.subject.id in touched:
            store.refresh()
        touched.add(item.subject.id)
        if problem := obstacle(store, item):
            left.append(problem)
            continue
        if item.edit is not None and (withdraw := getattr(editor_of(item), "withdraw", None)):
            withdraw(store, item)
            store.disk.sync()
        blocked = _move_in(store, item)
        if item.edit is not None:
            store.disk.sync()  # What the edit's undo needs is back first.
            editor_of(item).revert(store, item)
            for part in item.parts:
                if part.role == "rows":
                    store.disk.remove(store.trash.slot(item, part))
        returned.append(item)
        if blocked:
            left += [Problem("file-in-the-way", path=str(store.home.locate(part.path))) for part in blocked]
            remains.append(
                structs.replace(item, kind="files", parts=tuple(blocked), marks=None, listing=None, edit=None)
            )
    _insert_entries(store, returned)
    store.disk.sync()
    store.refresh()
    regroup(store, returned[::-1], back=True)
    marks = [item.marks for item in reversed(returned) if item.marks]
    marking.settle(store, {each.session: each for each in marks})
    store.hosts.announce([item.subject.id for item in reversed(returned) if item.folder])
    store.disk.sync()
    return Returned(returned, remains, left)


def _move_in(store: Store, item: Item) -> list[Part]:
    blocked = []
    # The folder goes last: DSH finds the title in its cache as soon as it sees the session.
    for part in reversed(item.files):
        slot, target = store.trash.slot(item, part), store.home.locate(part.path)
        if not os.path.lexists(slot):
            continue
        if part.role == "folder":
            release = _lock_for_return(slot, target)
            if release is None:
                raise Problem("session-live", id=item.subject.id, title=item.subject.title)
            try:
                store.disk.move(slot, target)
            finally:
                release()
        elif blocked_part(store, slot, target):
            blocked.append(part)
        else:
            store.disk.move(slot, target)
    return blocked


def _lock_for_return(slot: Path, target: Path) -> Release | None:
    if not target.is_dir():
        return lock_session(str(target), lying_at=str(slot))
    # A half-made copy. If the session has a lock file, the one made here stays as that file.
    return try_lock(str(target / LOCK_NAME)) if (slot / LOCK_NAME).exists() else lock_session(str(target))


def _insert_entries(store: Store, items: Iterable[Item]) -> None:
    for path, slots in _entries_by_file(store, items).items():
        saved = {key: entry for key, entry in slots.items() if entry[1].exists()}
        if saved and (table := legacy.read_table(path)):
            present = {entry.key for entry in table.entries}
            if missing := [entry for key, entry in saved.items() if key not in present]:
                store.disk.write(path.resolve(), legacy.rewritten(path, table, drop=(), add=missing))
                store.disk.sync()
        for _, slot in saved.values():
            store.disk.remove(slot)


def destroy(store: Store, items: Sequence[Item]) -> None:
    for done, item in enumerate(items):
        store.progress(done, len(items))
        for part in item.parts:
            store.disk.remove(store.trash.slot(item, part))
    if any(item.kind != "vacant" for item in items):
        index.discard(store.home, store.disk)
    _forget_titles(store, {item.subject.id for item in items if item.kind == "turns"})
    store.disk.sync()
    store.trash.strike(items)


def _forget_titles(store: Store, ids: set[str]) -> None:
    """A session's other items have its title as it then was, which may have been made from a purged prompt."""
    trashed = [item for item in store.trash.items([]) if item.subject.id in ids] if ids else []
    titles = {item.subject.id: item.subject.title for item in trashed if item.folder}
    titles |= {id: store.catalog.by_id[id].title for id in ids if id in store.catalog.by_id}
    for item in trashed:
        item.subject.title = titles.get(item.subject.id)
    store.trash.strike((), remains=trashed)
