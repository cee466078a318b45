"""What else holds a deleted turn: trash items that must go or stay with it, and forks."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import FileIO
from math import inf
from typing import NamedTuple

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
    seen = {item.key for item in doomed}
    deletions = [item for item in doomed if item.kind.on_purge is OnPurge.ROWS]
    candidates: dict[str, dict[str, Item]] = {item.subject.id: {} for item in deletions}
    for other in trashed:
        if other.subject.id in candidates and other.key not in seen:
            candidates[other.subject.id][other.key] = other
    found, notes = [], dict[str, _Notes | None]()

    def notes_of(item: Item) -> _Notes | None:
        if item.key not in notes:
            notes[item.key] = _read_notes(store, item)
        return notes[item.key]

    while deletions:
        item = deletions.pop()
        if not (left := candidates[item.subject.id]):
            continue
        scrubbed = ours.scrubbed if (ours := notes_of(item)) else frozenset()
        number, first = number_of(item.operation), min(scrubbed, default=inf)
        for other in [other for other in left.values() if identities.is_about(other, item.subject)]:
            is_earlier = number_of(other.operation) < number
            rule = other.kind.on_purge
            theirs = notes_of(other) if is_earlier and rule is OnPurge.ROWS else None
            is_copy = rule is OnPurge.WITH_ANY_ROWS or (is_earlier and rule is OnPurge.WITH_LATER_ROWS)
            # A summary that was dropped may have told of any turn before it.
            if is_copy or (theirs and (theirs.last_summary > first or not scrubbed.isdisjoint(theirs.changed))):
                found.append(left.pop(other.key))
                deletions += [other] if theirs else []
    return found


class _Notes(NamedTuple):
    """The seqs of the rows that a deletion of turns saved."""

    changed: frozenset[int]
    scrubbed: frozenset[int]
    last_summary: int


def _read_notes(store: Store, item: Item) -> _Notes | None:
    if not (saved := turns.saved_of(store, item)):
        return None
    summaries = (row.seq for row in turns.saved_rows(store, item, "compaction/summary"))
    return _Notes(frozenset(saved.changed), frozenset(saved.scrubbed), max(summaries, default=-1))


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
