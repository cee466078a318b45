"""Taking items to the trash, under DSH's locks."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from dshkeep.dsh import legacy
from dshkeep.dsh.lock import lock_session
from dshkeep.dsh.session import Session, is_unchanged
from dshkeep.dsh.stores import Marks
from dshkeep.dsh.worktrees import may_own_worktree
from dshkeep.engine import store_edits
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part
from dshkeep.errors import Problem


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
    for path, slots in entries_by_file(store, items).items():
        if table := legacy.read_table(path):
            with path.open("rb") as file:
                for entry in table.entries:
                    if keep and entry.key in slots:
                        store.disk.write(slots[entry.key][1], legacy.read_span(file, entry.start, entry.end))
            store.disk.sync()
            store.disk.write(path.resolve(), legacy.rewritten(path, table, drop=slots, add=()))


def entries_by_file(store: Store, items: Iterable[Item]) -> dict[Path, dict[str, tuple[int, Path]]]:
    files: dict[Path, dict[str, tuple[int, Path]]] = defaultdict(dict)
    for item in items:
        for part in item.parts:
            if part.entry is not None:
                files[store.home.locate(part.path)][item.subject.id] = part.entry, store.trash.slot(item, part)
    return files
