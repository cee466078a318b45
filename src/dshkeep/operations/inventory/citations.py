"""Who cites which attachments and sessions: every generation of every log, and the sessions and rows in the trash."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

from msgspec import Struct

from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.operations.inventory.mentions import Citer, log_slots, mentions, mentions_at

__all__ = ["Citations", "Citer", "citations", "cited_by", "cited_in", "referrers"]


class Citations(Struct):
    users: dict[str, list[Citer]]
    """By attachment id, for images and uploaded files alike."""
    unreadable: list[Citer]
    """These may cite anything."""


def citations(store: Store, only: Collection[str] | None = None) -> Citations:
    """Of all attachments, or of `only` these."""
    store.refresh(thoroughly=True)
    users, unreadable = defaultdict(list), []
    for citer, read in mentions(store):
        for id in read.attachments:
            if only is None or id in only:
                users[id].append(citer)
        if not read.whole:
            unreadable.append(citer)
    return Citations(dict(users), unreadable)


def referrers(store: Store, ids: Collection[str]) -> list[Citer]:
    """The sessions, present or trashed, and the deleted turns, that mention any of `ids` with `@`."""
    return [citer for citer, read in mentions(store) if any(id in ids for id in read.sessions)] if ids else []


def cited_by(store: Store, item: Item) -> set[str] | None:
    """What one trashed item cites, or None if it cannot all be read."""
    read = mentions_at(log_slots(store, item))
    return set(read.attachments) if read.whole else None


def cited_in(folders: Iterable[str]) -> set[str]:
    """What the readable logs in these session folders cite."""
    return set(mentions_at(folders).attachments)
