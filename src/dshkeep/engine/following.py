"""Where a trashed scratch folder belongs, now that its project may have moved."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import structs

from dshkeep.engine import scratch
from dshkeep.engine.kinds import Kind
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item


def followed(store: Store, item: Item) -> Item:
    """`item`, with its scratch folder's path in the project's present place."""
    if (part := item.part("scratch")) is None:
        return item
    folder = store.home.locate(part.path)
    old = folder.parents[1]
    new = _home_of_session(store, item, old) or _home_of_neighbours(store, item, old)
    if new is None:
        return item
    moved = structs.replace(part, path=store.home.portable(new / scratch.PARENT / folder.name))
    return structs.replace(item, parts=tuple(moved if each is part else each for each in item.parts))


def _home_of_session(store: Store, item: Item, old: Path) -> Path | None:
    session = None if item.folder else store.catalog.by_id.get(item.subject.id)
    if session is None or not session.cwd or scratch.is_unseen(new := Path(session.cwd)):
        return None
    # In the default workspace, a session starts in its scratch folder.
    new = new.parents[1] if new.parent.name == scratch.PARENT else new
    return None if os.path.realpath(new) == os.path.realpath(old) else new


def _home_of_neighbours(store: Store, item: Item, old: Path) -> Path | None:
    """Where `mv` took the project's other sessions. None if one is still there: the project may just be unmounted."""
    if not scratch.is_unseen(old):
        return None
    if any(each.cwd == str(old) and store.catalog.root(each).id != item.subject.id for each in store.catalog.sessions):
        return None
    moved = (each.subject for each in store.trash.items([]) if each.kind is Kind.MOVED)
    neighbours = (store.catalog.by_id.get(each.id) for each in moved if each.workspace == str(old))
    homes = {Path(each.cwd) for each in neighbours if each and each.cwd and not each.is_subagent}
    return new if len(homes) == 1 and not scratch.is_unseen(new := homes.pop()) else None


def prepare_record(store: Store, item: Item) -> None:
    """Make the trashed record name the place that its folder is about to return to."""
    folder, record = item.part("scratch"), item.part("record")
    if not (folder and record and (ours := scratch.read_any(slot := store.trash.slot(item, record)))):
        return
    place = store.home.locate(folder.path)
    scratch.repoint(store.disk, slot, ours.workspace, str(place.parents[1]))
    # The plugin has recorded the same folder again, for a session that went on without its files.
    if (present := scratch.read_scratch(store.home, store.home.locate(record.path))) and present.path == place:
        store.disk.remove(slot)
