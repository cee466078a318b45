"""Which other trash items must go, or stay, with a deleted turn."""

from __future__ import annotations

from collections.abc import Sequence

from dshkeep.engine.edits import turns
from dshkeep.engine.journal import number_of
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item

_WHOLE_LOGS = ("generations", "moved", "repair")


def holding_the_same_rows(store: Store, trashed: Sequence[Item], doomed: Sequence[Item]) -> list[Item]:
    """Older copies of the log, and earlier deletions that saved a row from which a doomed one took text."""
    found = []
    for item in (item for item in doomed if item.kind == "turns"):
        scrubbed = set(saved.scrubbed) if (saved := turns.saved_of(store, item)) else set()
        for other in trashed:
            if other.subject.id != item.subject.id or other.subject.created != item.subject.created:
                continue
            is_earlier = number_of(other.operation) < number_of(item.operation)
            theirs = turns.saved_of(store, other) if is_earlier and other.kind == "turns" else None
            is_copy = other.kind == "copies" or (is_earlier and other.kind in _WHOLE_LOGS)
            if is_copy or (theirs and not scrubbed.isdisjoint(theirs.changed)):
                found.append(other)
    return found


def with_older_copies(trashed: Sequence[Item], returning: Sequence[Item]) -> list[Item]:
    """An older copy of a log holds every turn, so it comes back with the session's last deleted turn, not before."""
    keys = {item.key for item in returning}
    hollow = {item.subject.id for item in trashed if item.kind == "turns" and item.key not in keys}
    whole = {item.subject.id for item in returning if item.kind == "turns"} - hollow
    return [
        item
        for item in trashed
        if (
            item.subject.id in whole or (item.key in keys and item.subject.id not in hollow)
            if item.kind == "copies"
            else item.key in keys
        )
    ]
