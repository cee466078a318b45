"""What else holds a deleted turn: trash items that must go or stay with it, and forks."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import FileIO

from dshkeep import quickbytes
from dshkeep.dsh.log import frames
from dshkeep.dsh.session import Session
from dshkeep.engine.edits import turns
from dshkeep.engine.journal import number_of
from dshkeep.engine.kinds import Kind, OnPurge, OnRestore
from dshkeep.engine.obstacles import obstacle
from dshkeep.engine.plan import Copy
from dshkeep.engine.shared_spills import trashed_logs
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.inventory.identity import Identities


def holding_the_same_rows(
    store: Store, trashed: Sequence[Item], doomed: Sequence[Item], identities: Identities
) -> list[Item]:
    """Older copies of the log, and earlier deletions that saved a row from which a doomed one took text.

    Such a deletion is then doomed too, and takes its own along.
    """
    found, seen = [], {item.key for item in doomed}
    deletions = [item for item in doomed if item.kind.on_purge is OnPurge.ROWS]
    edited, staying = {item.subject.id for item in deletions}, _Staying()
    for other in trashed:
        if other.subject.id in edited and other.key not in seen:
            staying.add(store, other)
    while deletions:
        item = deletions.pop()
        for other in staying.repeating(store, item):
            is_earlier = number_of(other.operation) < number_of(item.operation)
            holds_them = is_earlier or other.kind.on_purge is OnPurge.WITH_ANY_ROWS
            if holds_them and other.key not in seen and identities.is_about(other, item.subject):
                found.append(other)
                seen.add(other.key)
                deletions += [other] if other.kind.on_purge is OnPurge.ROWS else []
    return found


class _Staying:
    """Trash items by session and by the rows that they saved, so that no deletion is compared with every other."""

    def __init__(self) -> None:
        self._copies: dict[str, list[Item]] = defaultdict(list)
        self._by_row: dict[tuple[str, int], list[Item]] = defaultdict(list)
        self._summaries: dict[str, list[tuple[int, Item]]] = defaultdict(list)

    def add(self, store: Store, item: Item) -> None:
        id, rule = item.subject.id, item.kind.on_purge
        if rule in (OnPurge.WITH_ANY_ROWS, OnPurge.WITH_LATER_ROWS):
            self._copies[id].append(item)
        elif rule is OnPurge.ROWS and (saved := turns.saved_of(store, item)):
            for seq in saved.changed:
                self._by_row[id, seq].append(item)
            self._summaries[id] += [(row.seq, item) for row in turns.saved_rows(store, item, "compaction/summary")]

    def repeating(self, store: Store, deletion: Item) -> Iterator[Item]:
        id = deletion.subject.id
        yield from self._copies[id]
        if self._by_row and (saved := turns.saved_of(store, deletion)) and saved.scrubbed:
            yield from (item for seq in saved.scrubbed for item in self._by_row.get((id, seq), ()))
            # A summary that was dropped may have told of any turn before it.
            first = min(saved.scrubbed)
            yield from (item for seq, item in self._summaries[id] if seq > first)


def forks_holding(survey: Survey, session: Session, message_ids: list[bytes]) -> Iterator[Copy]:
    for relative in survey.catalog.sharing_history(session):
        if _holds(relative, message_ids):
            yield Copy(survey.subject(relative), "fork" if relative.created > session.created else "source")


def trashed_holding(survey: Survey, session: Session, message_ids: list[bytes]) -> Iterator[Copy]:
    items = [item for item in survey.store.trashed() if item.kind is Kind.SESSION and item.subject.id != session.id]
    items = [item for item in items if item.folder and (item.subject.seeded or session.seeded)]
    for item, log in zip(items, trashed_logs(survey.store, items), strict=True):
        if _holds(log, message_ids):
            yield Copy(item.subject, "fork" if log.created > session.created else "source", True)


def _holds(session: Session, message_ids: list[bytes]) -> bool:
    """An inherited message keeps its id. A log that cannot be read may hold anything."""
    with suppress(OSError, ValueError), FileIO(session.log_path or os.devnull) as log:
        return any(quickbytes.contains(chunk, id) for chunk in frames.chunks(log) for id in message_ids)
    return True


def forks_with_turns(survey: Survey, items: Sequence[Item]) -> Iterator[Copy]:
    ids: dict[str, list[bytes]] = defaultdict(list)
    for item in items:
        if item.kind.on_purge is OnPurge.ROWS and item.subject.id in survey.catalog.by_id:
            rows = turns.saved_rows(survey.store, item, "user/message")
            ids[item.subject.id] += [row.data["id"].encode() for row in rows]
    for id, message_ids in ids.items():
        yield from forks_holding(survey, survey.catalog.by_id[id], message_ids)


def still_hollow(trashed: Sequence[Item], returning: Sequence[Item]) -> set[str]:
    """The sessions that have a deleted turn which is not among `returning`."""
    keys = {item.key for item in returning}
    return _with_turns(item for item in trashed if item.key not in keys)


def _with_turns(items: Iterable[Item]) -> set[str]:
    return {item.subject.id for item in items if item.kind.on_restore is OnRestore.REFILL_TURNS}


def with_older_copies(store: Store, trashed: Sequence[Item], returning: Sequence[Item]) -> list[Item]:
    """An older copy of a log holds every turn, so it comes back with the session's last deleted turn, not before."""
    keys, hollow = {item.key for item in returning}, still_hollow(trashed, returning)
    refilled = _with_turns(returning)

    def returns(item: Item) -> bool:
        if item.kind.on_restore is not OnRestore.WITH_LAST_TURN:
            return item.key in keys
        is_wanted = item.key in keys or item.subject.id in refilled
        return is_wanted and item.subject.id not in hollow and not obstacle(store, item)

    return list(filter(returns, trashed))
