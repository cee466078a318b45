"""Destroying items in the trash, and what else we remember of them. It is safe to repeat."""

from __future__ import annotations

from collections.abc import Sequence

from dshkeep.engine import backups, index, transfers
from dshkeep.engine.kinds import OnPurge
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item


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
        transfers.discard(store.home, store.disk)
    _forget_titles(store, destroyed)
    backups.note_purge(store, destroyed)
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
