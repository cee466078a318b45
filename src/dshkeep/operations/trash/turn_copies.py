"""What else holds a deleted turn: trash items that must go or stay with it, and forks."""

from __future__ import annotations

import os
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
    while deletions:
        item = deletions.pop()
        scrubbed = set(saved.scrubbed) if (saved := turns.saved_of(store, item)) else set()
        for other in trashed:
            if other.key in seen or not identities.is_about(other, item.subject):
                continue
            is_earlier = number_of(other.operation) < number_of(item.operation)
            rule = other.kind.on_purge
            theirs = turns.saved_of(store, other) if is_earlier and rule is OnPurge.ROWS else None
            is_copy = rule is OnPurge.WITH_ANY_ROWS or (is_earlier and rule is OnPurge.WITH_LATER_ROWS)
            # A summary that was dropped may have told of any turn before it.
            summaries = turns.saved_rows(store, other, "compaction/summary") if theirs else []
            is_summarised = any(row.seq > min(scrubbed, default=row.seq) for row in summaries)
            if is_copy or is_summarised or (theirs and not scrubbed.isdisjoint(theirs.changed)):
                found.append(other)
                seen.add(other.key)
                deletions += [other] if theirs else []
    return found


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
    for item in items:
        if item.kind.on_purge is OnPurge.ROWS and (session := survey.catalog.by_id.get(item.subject.id)):
            ids = [row.data["id"].encode() for row in turns.saved_rows(survey.store, item, "user/message")]
            yield from forks_holding(survey, session, ids)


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
