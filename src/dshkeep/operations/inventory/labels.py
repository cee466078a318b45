"""What a plan or the trash says of attachments: their sizes, names and sessions.

These are looked up each time and never stored in the trash, so a purge or an erase has no copy to find.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import structs

from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Label, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, attachment_of
from dshkeep.operations.inventory.attached import Attached
from dshkeep.operations.inventory.temp import TempFiles


def labelled(store: Store, plan: Plan) -> Plan:
    """A purge lists the attachments that it frees as items, so its sessions' sizes leave them out."""
    leaving = {item.subject.id for item in plan.taken if item.kind is Kind.SESSION}
    sessions = [each for each in plan.sessions if each.id in leaving]
    returning = [item for item in plan.restore if item.is_deletion]
    sizes = {}
    if not plan.permanent and (sessions or returning):
        sizes = Attached(store, TempFiles(store)).going_with(sessions, returning)
    return structs.replace(plan, attached=plan.attached | sizes, labels=labels(store, plan.items))


def sizes_in_trash(store: Store, items: Sequence[Item]) -> dict[str, int]:
    """By key, the bytes of the attachments that only that item uses."""
    return Attached(store, TempFiles(store)).sizes[0] if items else {}


def labels(store: Store, items: Sequence[Item]) -> dict[str, Label]:
    """For the attachments among `items`, by SHA-256. The other items, and their sessions, say whose they are."""
    found = {
        digest: Label(
            ", ".join(_names_on_disk(store, item)) or None, any(p.role.startswith("name") for p in item.parts)
        )
        for item in items
        if (digest := attachment_of(item))
    }
    if not found:
        return {}
    ids, present = {item.subject.id for item in items}, store.catalog.by_id
    trashed = [item for item in store.trash.items([]) if item.subject.id in ids and not attachment_of(item)]
    sessions = sorted((present[id] for id in ids & present.keys()), key=lambda each: (each.created, each.id))
    for user, names in Attached(store, TempFiles(store)).cited_by(sessions, trashed):
        for digest in names.keys() & found.keys():
            label = found[digest]
            label.name = label.name or names[digest] or None
            if label.session is None:
                label.session, label.title = user.id, user.title
    return found


def _names_on_disk(store: Store, item: Item) -> Iterator[str]:
    """An upload's names are links, in a folder of their own."""
    for part in item.parts:
        if part.role == "name":
            yield os.path.basename(part.path)
        elif part.role == "names":
            with suppress(OSError):
                yield from sorted(
                    os.listdir(store.trash.slot(item, part) if item.key else store.home.locate(part.path))
                )
