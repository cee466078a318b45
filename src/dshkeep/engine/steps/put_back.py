"""Putting items back. Undo, rollback and recovery all come here, so it is safe to repeat."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from dshkeep.dsh import legacy
from dshkeep.dsh.home import LOCK_NAME
from dshkeep.dsh.lock import Release, lock_session, try_lock
from dshkeep.engine import following, store_edits
from dshkeep.engine.edits import edit_of
from dshkeep.engine.kinds import Kind
from dshkeep.engine.obstacles import blocked_part, divided, obstacle, out_of_reach
from dshkeep.engine.steps.take import entries_by_file
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part
from dshkeep.errors import Problem

HOST_FAULTS = ("host-failed", "internal-missing")


def regroup(store: Store, items: Sequence[Item], *, back: bool) -> None:
    for kind, item in {item.kind: item for item in items}.items():
        if edit := edit_of(item):
            edit.regroup(store, [each for each in items if each.kind is kind], back=back)


class Returned(NamedTuple):
    items: list[Item]
    remains: list[Item]
    """What is left of them in the trash."""
    problems: list[Problem]
    failure: OSError | Problem | None = None
    """What first stopped an item midway. That item is to be tried again."""


def put_back(store: Store, items: Sequence[Item]) -> Returned:
    """Return `items` to DSH. What is in the way is kept, and ours stays trashed."""
    store.refresh()
    left: list[Problem] = []
    returned, remains, touched, held = [], [], set[str](), set[str | None]()
    failure: OSError | Problem | None = None
    # Subagents first, so that a parent never appears without them.
    for done, item in enumerate(reversed(items)):
        store.progress(done, len(items))
        if item.subject.id in held:
            held.add(item.subject.owner)
            continue
        if item.edit is not None and item.subject.id in touched:
            store.refresh()
        touched.add(item.subject.id)
        try:
            item = following.followed(store, item)
            if problem := obstacle(store, item):
                left.append(problem)
                continue
            item, staying, reasons = divided(store, item)
            blocked = _put_one_back(store, item)
        except (OSError, Problem) as error:
            if isinstance(error, Problem) and error.code in HOST_FAULTS:
                raise
            failure = failure or error
            if any(part.role == "object" for part in item.parts):
                break  # It is an attachment, which any of the other items may cite.
            held |= {item.subject.id, item.subject.owner}
            continue
        returned.append(item)
        remains += staying
        left += reasons
        if blocked:
            left += {repr(problem): problem for _, problem in blocked}.values()
            parts = tuple(part for part, _ in blocked)
            kind = Kind.SCRATCH if {part.role for part in parts} == {"scratch", "record"} else Kind.FILES
            remains.append(structs.replace(item, kind=kind, parts=parts, marks=None, listing=None, edit=None))
    _insert_entries(store, returned)
    store.disk.sync()
    store.refresh()
    regroup(store, returned[::-1], back=True)
    marks = [item.marks for item in reversed(returned) if item.marks]
    store_edits.settle(store, {each.session: each for each in marks})
    store.hosts.announce([item.subject.id for item in reversed(returned) if item.folder])
    store.disk.sync()
    return Returned(returned, remains, left, failure)


def _put_one_back(store: Store, item: Item) -> list[tuple[Part, Problem]]:
    """Returns the parts that must stay, and why."""
    if edit := edit_of(item):
        edit.withdraw(store, item)
    blocked = _move_in(store, item)
    if edit:
        store.disk.sync()  # What the edit's undo needs is back first.
        edit.revert(store, item)
        for part in item.parts:
            if part.role == "rows":
                store.disk.remove(store.trash.slot(item, part))
    return blocked


def _move_in(store: Store, item: Item) -> list[tuple[Part, Problem]]:
    blocked = out_of_reach(store, item)
    if not any(part.role == "scratch" for part, _ in blocked):
        following.prepare_record(store, item)
    # The folder goes last: DSH finds the title in its cache as soon as it sees the session.
    for part in reversed(item.files):
        slot, target = store.trash.slot(item, part), store.home.locate(part.path)
        if not os.path.lexists(slot) or any(part is each for each, _ in blocked):
            continue
        if part.role == "folder":
            release = _lock_for_return(slot, target)
            if release is None:
                raise item.problem("session-live")
            try:
                store.disk.move(slot, target)
            finally:
                release()
        elif blocked_part(store, slot, target):
            blocked.append((part, Problem("file-in-the-way", path=str(target))))
        else:
            store.disk.move(slot, target)
    return blocked


def _lock_for_return(slot: Path, target: Path) -> Release | None:
    if not target.is_dir():
        return lock_session(str(target), lying_at=str(slot))
    # An interrupted copy left the folder here. Lock it in place: the session's own lock file is not copied over ours.
    return try_lock(str(target / LOCK_NAME)) if (slot / LOCK_NAME).exists() else lock_session(str(target))


def _insert_entries(store: Store, items: Iterable[Item]) -> None:
    for path, slots in entries_by_file(store, items).items():
        saved = {key: entry for key, entry in slots.items() if entry[1].exists()}
        if saved and (table := legacy.read_table(path)):
            present = {entry.key for entry in table.entries}
            if missing := [entry for key, entry in saved.items() if key not in present]:
                store.disk.write(path.resolve(), legacy.rewritten(path, table, drop=(), add=missing))
                store.disk.sync()
        for _, slot in saved.values():
            store.disk.remove(slot)
