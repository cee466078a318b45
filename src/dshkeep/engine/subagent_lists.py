"""Keeping a parent's list of subagents true when one is deleted or restored. A busy parent waits until it is idle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from dshkeep.dsh.home import EDITABLE_FORMATS
from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.log.subagents import Listing
from dshkeep.dsh.profile.configuration import SESSIONS
from dshkeep.dsh.session import Session
from dshkeep.engine import pending
from dshkeep.engine.editing import editing, unloadable
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem

_NOT_NOW = ("session-working", "session-live", "stale-plan", "host-failed")


def entries_of(store: Store, parent: Session, children: Sequence[str]) -> dict[str, Json | None]:
    """What lists each child in its parent, counting the entries that are waiting to be put back."""
    is_editable = parent.format in EDITABLE_FORMATS and not parent.refusal
    try:
        listing = Listing(parent.log_path) if parent.log_path and is_editable else None
    except (OSError, ValueError):
        listing = None
    waiting = pending.load(store.home).listings.get(parent.id, {})
    return {child: waiting.get(child) or (listing.entry(child) if listing else None) for child in children}


def settle(store: Store, gone: Sequence[Item] = (), back: Sequence[Item] = ()) -> None:
    queue = pending.load(store.home)
    wishes: dict[str, dict[str, Json | None]] = defaultdict(dict, queue.listings)
    for items, listed in ((gone, False), (back, True)):
        for item in items:
            if item.listing and item.subject.parent:
                wishes[item.subject.parent][item.subject.id] = item.listing if listed else None
    if not wishes:
        return
    present, trashed = store.catalog.by_id, {item.subject.id for item in store.trash.items([])}
    queue.listings = {}
    for id, entries in wishes.items():
        if id not in present and (store.catalog.doubt(SESSIONS) or id in store.catalog.elsewhere):
            queue.listings[id] = entries
            continue
        if parent := present.get(id):
            # A wish lapses when the child has come back, or gone, by other means.
            entries = {child: entry for child, entry in entries.items() if (child in present) == bool(entry)}
        if entries and not (_relisted(store, parent, entries) if parent else id not in trashed):
            queue.listings[id] = entries
    pending.save(store.home, store.disk, queue)


def _relisted(store: Store, parent: Session, entries: dict[str, Json | None]) -> bool:
    """False if it should be tried again later."""
    try:
        with editing(store, parent) as editor, unloadable(parent):
            listing = Listing(str(editor.path))
            changes = {seq: line for child, entry in entries.items() for seq, line in listing.set(child, entry).items()}
            if changes:
                editor.replace(changes, listing.count)
            editor.recache(listing.correct_cache)
    except Problem as problem:
        if problem.code in _NOT_NOW:
            return False
        store.tell(problem)
    return True


def is_waiting(store: Store, ids: Sequence[str]) -> bool:
    return any(not entries.keys().isdisjoint(ids) for entries in pending.load(store.home).listings.values())
