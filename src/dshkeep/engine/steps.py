"""The three things that happen to an item: taken, put back, destroyed. The last two can be repeated safely."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from dshkeep.dsh import legacy
from dshkeep.dsh.home import LOCK_NAME
from dshkeep.dsh.lock import Release, lock_session, try_lock
from dshkeep.dsh.session import Session, is_unchanged
from dshkeep.dsh.stores import Marks
from dshkeep.dsh.worktrees import may_own_worktree
from dshkeep.engine import following, index, store_edits
from dshkeep.engine.edits import edit_of
from dshkeep.engine.kinds import Kind, OnPurge
from dshkeep.engine.obstacles import blocked_part, obstacle, out_of_reach
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part
from dshkeep.errors import Problem

HOST_FAULTS = ("host-failed", "internal-missing")


@contextmanager
def holding(sessions: Iterable[Session]) -> Iterator[None]:
    """Hold DSH's locks on `sessions`, which must still be as they were read."""
    with ExitStack() as locks:
        for session in sessions:
            # Compare the folder before locking, since locking a session of an older format adds a file to it.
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


def held_family(store: Store, plan: Plan, family: Family) -> AbstractContextManager[None]:
    return holding((_released(store, family, stop=bool(plan.stops)) if family.open else family).sessions)


def _released(store: Store, family: Family, *, stop: bool) -> Family:
    """The family once DSH has let go of it, which adds last rows to its logs."""
    residents = store.hosts.residents()
    busy = any(residents[id].work for id in family.open if id in residents)
    is_safe = not any(may_own_worktree(session, busy=busy) for session in family.sessions)
    store.hosts.release(family.open, stop=stop, archivable=family.open if is_safe else ())
    store.refresh(*family.sessions)
    catalog = store.catalog
    members = catalog.with_subagents(family.sessions[0])
    if {member.id for member in members} != {session.id for session in family.sessions}:
        raise Problem("stale-plan")
    return Family(family.items, [folder for member in members for folder in catalog.folders_of(member.id)])


def move_out(store: Store, items: Iterable[Item]) -> None:
    for item in items:
        for part in item.files:
            source = store.home.locate(part.path)
            # DSH sweeps spilled output, and drops a cache record, without taking any lock.
            if part.role == "folder" or os.path.lexists(source):
                store.disk.move(source, store.trash.slot(item, part))
                drop_spill_folder(store, part, source)


def drop_spill_folder(store: Store, part: Part, was_at: Path) -> None:
    if part.role == "spill" and was_at.parent.name.startswith("session-"):
        store.disk.remove_if_empty(was_at.parent)


def unlist(store: Store, plan: Plan, taken: Sequence[Item]) -> None:
    marks = [item.marks for item in taken if item.marks]
    store.hosts.forget([each.session for each in marks], keep_cache=plan.keep_cache)
    kept = {each.session: Marks(each.session, each.lists, gone=True) for each in marks if plan.keep_listed}
    store_edits.settle(store, {each.session: kept.get(each.session) for each in marks})


def cut_entries(store: Store, items: Iterable[Item], *, keep: bool = True) -> None:
    """Take the items' entries out of DSH's legacy files, rewriting each file once."""
    for path, slots in _entries_by_file(store, items).items():
        if table := legacy.read_table(path):
            with path.open("rb") as file:
                for entry in table.entries:
                    if keep and entry.key in slots:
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
    for path, slots in _entries_by_file(store, items).items():
        saved = {key: entry for key, entry in slots.items() if entry[1].exists()}
        if saved and (table := legacy.read_table(path)):
            present = {entry.key for entry in table.entries}
            if missing := [entry for key, entry in saved.items() if key not in present]:
                store.disk.write(path.resolve(), legacy.rewritten(path, table, drop=(), add=missing))
                store.disk.sync()
        for _, slot in saved.values():
            store.disk.remove(slot)


def destroy(store: Store, items: Sequence[Item]) -> tuple[list[Item], OSError | None]:
    """Remove the items' files. Returns those that are gone, and what first stopped another."""
    gone, failure = [], None
    for done, item in enumerate(items):
        store.progress(done, len(items))
        try:
            shred(store, item)
            gone.append(item)
        except OSError as error:
            failure = failure or error
    return gone, failure


def shred(store: Store, item: Item) -> None:
    for part in item.parts:
        store.disk.remove(store.trash.slot(item, part))


def forget(store: Store, destroyed: Sequence[Item]) -> None:
    """Take items whose files are gone out of our own records."""
    if any(item.kind.on_purge is not OnPurge.AT_ONCE for item in destroyed):
        index.discard(store.home, store.disk)
    _forget_titles(store, destroyed)
    store.disk.sync()
    store.trash.strike(destroyed)
    for item in destroyed:
        store.disk.remove(store.trash.mark(item))


def _forget_titles(store: Store, destroyed: Sequence[Item]) -> None:
    """Renew the title in a session's other trash items: the old one may have been made from a purged prompt."""
    keys = {item.key for item in destroyed}
    ids = {item.subject.id for item in destroyed if item.kind.on_purge in (OnPurge.SESSION, OnPurge.ROWS)}
    if not ids:
        return
    trashed = [item for item in store.trash.items([]) if item.subject.id in ids and item.key not in keys]
    if not trashed:
        return
    edited = {item.subject.id for item in destroyed if item.kind.on_purge is OnPurge.ROWS}
    titles = {item.subject.id: item.subject.title for item in trashed if item.folder}
    titles |= {id: store.catalog.by_id[id].title for id in ids if id in store.catalog.by_id}
    for item in (item for item in trashed if not item.folder or item.subject.id in edited):
        item.subject.title = titles.get(item.subject.id)
        item.subject.label = item.subject.label if item.subject.id in titles else None
    store.trash.strike((), remains=trashed)
