"""Attachments that nothing cites. DSH stores one before it cites it, so none goes for good without a second look."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Sequence

from dshkeep.dsh import attachments
from dshkeep.engine.disk import measure
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import FREED, UNUSED, Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.inventory.citations import Citer, citations, cited_by, cited_in, cited_in_results

GRACE_SECONDS = 86_400


def attachment_items(store: Store, kind: str, ids: Collection[str]) -> list[Item]:
    home, items = store.home, []
    for id, copies in sorted(attachments.resized_copies(home, ids).items()):
        parts = [Part("object", home.portable(path), path.lstat().st_size) for path in attachments.objects(home, id)]
        if names := attachments.upload_names(home, id):
            # Hard links to the object, so they take no room of their own.
            parts.append(Part("names", home.portable(names), 0, measure(names)[1]))
        parts += [Part("resized", home.portable(path), path.lstat().st_size) for path in sorted(copies)]
        items.append(Item(kind, Subject.data(id[:19]), tuple(parts)))
    return items


def unknown_citers(unreadable: Sequence[Citer]) -> list[Problem]:
    return [Problem("attachments-stay", names=[each.id for each in unreadable[:5]])] if unreadable else []


def _attachment_of(item: Item) -> str:
    return attachments.id_of_object(item.parts[0].path)


def _is_young(item: Item) -> bool:
    return item.deleted / 1000 > time.time() - GRACE_SECONDS


def freed_by(store: Store, plan: Plan) -> tuple[list[Item], list[Item], list[Problem]]:
    """For a purge: the attachments that only its items used, the trashed ones that it must spare, and why."""
    used = cited_in(session.folder for session in plan.sessions).union(
        cited_in_results(store, plan.taken), *(cited_by(store, item) or () for item in plan.destroy)
    )
    used = {id for id in used if attachments.objects(store.home, id)}
    trashed = [item for item in plan.destroy if item.kind in (UNUSED, FREED)]
    if not used and not trashed:
        return [], [], []
    cited = citations(store, used.union(map(_attachment_of, trashed)))
    doomed = {*(each.id for each in plan.sessions), *(item.key for item in plan.destroy)}
    if others := [each for each in cited.unreadable if (each.item or each.id) not in doomed]:
        return [], trashed, unknown_citers(others)
    needed = {id for id, users in cited.users.items() if any((each.item or each.id) not in doomed for each in users)}
    is_running = bool(store.hosts.connected) or store.hosts.any_unmanaged()
    freed = attachment_items(store, FREED if is_running else UNUSED, used - needed)
    absent = [item for item in trashed if not attachments.objects(store.home, _attachment_of(item))]
    wanted = [item for item in absent if _attachment_of(item) in needed]
    waiting = [item for item in absent if is_running and _is_young(item) and item not in wanted]
    counts = {"attachments-held": len(freed) * is_running, "attachments-young": len(waiting)}
    counts["attachments-wanted"] = len(wanted)
    return freed, [*wanted, *waiting], [Problem(code, count=count) for code, count in counts.items() if count]


def plan_return(store: Store) -> Plan:
    """Bring back the trashed attachments that a session has come to cite."""
    absent = {
        _attachment_of(item): item
        for item in store.trashed()
        if item.kind in (UNUSED, FREED) and not attachments.objects(store.home, _attachment_of(item))
    }
    if not absent:
        return Plan("restore")
    store.refresh(thoroughly=True)
    since = min(item.deleted for item in absent.values()) / 1000 - GRACE_SECONDS
    written = (each for each in store.catalog.sessions if each.log_path and os.path.getmtime(each.log_path) > since)
    return Plan(
        "restore", restore=[absent[id] for id in sorted(cited_in(each.folder for each in written) & absent.keys())]
    )


def due(trashed: Sequence[Item]) -> list[Item]:
    """What a purge freed a day ago or more."""
    return [item for item in trashed if item.kind == FREED and not _is_young(item)]
