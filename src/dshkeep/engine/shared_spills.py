"""Spilled output that a fork shares with its source goes to the trash with one of them, and may have to leave it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from dshkeep.dsh.log.notices import notices_in
from dshkeep.dsh.session import Session, read_session
from dshkeep.dsh.spill import key_of
from dshkeep.engine.obstacles import blocked_part
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item


def trashed_logs(store: Store, items: Iterable[Item]) -> Iterator[Session]:
    for item in items:
        if item.folder:
            session = read_session(str(store.trash.slot(item, item.folder)), str(store.home.caches))
            session.id, session.parent = item.subject.id, session.parent or item.subject.parent
            yield session


def announced_keys(session: Session) -> set[str] | None:
    """The keys of the spilled files that its log names. None if the log cannot be read to its end."""
    notices, whole = notices_in(session.log_path)
    return set(map(key_of, notices)) if whole else None


def hand_back(store: Store, restored: list[Item], doomed: list[Item]) -> None:
    """Return to the temp folder what a restored session needs, or what one in the trash would lose to a purge."""
    if not restored and not doomed:
        return
    leaving = {item.key for item in (*restored, *doomed)}
    staying = [item for item in store.trash.items([]) if item.key not in leaving]
    back = filter(None, (store.catalog.by_id.get(item.subject.id) for item in _may_share(restored, staying)))
    _return_cited(store, staying, back)
    _return_cited(store, doomed, trashed_logs(store, _may_share(staying, doomed)))


def _may_share(items: list[Item], others: list[Item]) -> list[Item]:
    are_forks = any(other.subject.seeded for other in others)
    return [item for item in items if are_forks or item.subject.seeded]


def _return_cited(store: Store, holders: list[Item], citers: Iterable[Session]) -> None:
    parts = ((item, part) for item in holders if item.folder for part in item.parts if part.role == "spill")
    held = {store.trash.slot(item, part): store.home.locate(part.path) for item, part in parts}
    if not held:
        return
    needed = {key for session in citers for key in announced_keys(session) or ()}
    for slot, target in held.items():
        if key_of(str(target)) in needed and os.path.lexists(slot) and not blocked_part(store, slot, target):
            store.disk.move(slot, target)
