"""Attachments, and names of uploads, that nothing cites. A running DSH stores one first and cites it later."""

from __future__ import annotations

import os
import time
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path

from dshkeep.dsh import attachments
from dshkeep.engine.disk import measure
from dshkeep.engine.kinds import Kind, OnPurge
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.gc.claims import GRACE_SECONDS, Claims
from dshkeep.operations.inventory.citations import Citer, citations, cited_by, cited_in, cited_in_results
from dshkeep.operations.inventory.mentions import log_slots, mentions_at

NOT_PURGED = ("attachments-young", "attachments-wanted", "attachments-unsure", "upload-names-held")
"""The reasons from `freed_by` that mean the purge falls short of what was asked."""
CLAIMED = ("attachment-unsent", "attachment-in-flight")
"""Those that name an attachment which another session is about to share."""
_NAME = "name"


def attachment_items(store: Store, kind: Kind, resized: Mapping[str, set[Path]]) -> list[Item]:
    """`resized` has each attachment's id, with its resized copies."""
    home, items = store.home, []
    for id, copies in sorted(resized.items()):
        parts = [Part("object", home.portable(path), path.lstat().st_size) for path in attachments.objects(home, id)]
        if names := attachments.upload_names(home, id):
            # Hard links to the object, so they take no room of their own.
            parts.append(Part("names", home.portable(names), 0, measure(names)[1]))
        parts += [Part("resized", home.portable(path), path.lstat().st_size) for path in sorted(copies)]
        items.append(Item(kind, Subject.data(id[:19]), tuple(parts)))
    return items


def uncited_names(store: Store, ids: Iterable[str], cited: Container[str]) -> list[Path]:
    """Each session that uploads the same bytes may give them a name of its own. `cited` is as `Mentions.names`."""
    paths = (path for id in sorted(ids) for path in attachments.names_of(store.home, id))
    return [path for path in paths if not _is_among(path, cited)]


def _is_among(name: Path, cited: Container[str]) -> bool:
    id = attachments.id_of_object(name.parent)
    return id in cited or attachments.name_key(id, name.name) in cited


def name_item(store: Store, kind: Kind, name: Path) -> Item:
    subject = Subject.data(attachments.id_of_object(name.parent)[:19])
    return Item(kind, subject, (Part(_NAME, store.home.portable(name), 0),))


def unknown_citers(unreadable: Sequence[Citer]) -> list[Problem]:
    return [Problem("attachments-stay", names=[each.id for each in unreadable[:5]])] if unreadable else []


def _attachment_of(item: Item) -> str:
    part = item.parts[0]
    return attachments.id_of_object(os.path.dirname(part.path) if part.role == _NAME else part.path)


def _is_absent(store: Store, item: Item) -> bool:
    """Whether DSH has not stored it again since."""
    if item.parts[0].role == _NAME:
        return not os.path.lexists(store.home.locate(item.parts[0].path))
    return not attachments.objects(store.home, _attachment_of(item))


def _is_cited(item: Item, ids: Container[str], names: Container[str]) -> bool:
    part = item.parts[0]
    return _is_among(Path(part.path), names) if part.role == _NAME else _attachment_of(item) in ids


def _is_young(item: Item) -> bool:
    return item.deleted / 1000 > time.time() - GRACE_SECONDS


def freed_by(store: Store, plan: Plan, *, now: bool = False) -> tuple[list[Item], list[Item], list[Problem]]:
    """For a purge: the attachments that only its items used, the trashed ones that it must spare, and why."""
    used = cited_in(session.folder for session in plan.sessions).union(
        cited_in_results(store, plan.taken), *(cited_by(store, item) or () for item in plan.destroy)
    )
    used = {id for id in used if attachments.objects(store.home, id)}
    trashed = [item for item in plan.destroy if item.kind.on_purge is OnPurge.IF_UNCITED]
    uploads = [item for item in plan.destroy if item.kind is Kind.UPLOAD]
    if not (used or trashed or uploads):
        return [], [], []
    leaving = {session.id for session in plan.sessions}
    claims = Claims(store, now=now, leaving=leaving)
    waiting = [item for item in uploads if claims.must_wait and _is_young(item) and _is_absent(store, item)]
    if not used and not trashed:
        return [], waiting, _counted("attachments-young", waiting)
    cited = citations(store, used.union(map(_attachment_of, trashed)))
    doomed = {*leaving, *(item.key for item in plan.destroy)}
    if others := [each for each in cited.unreadable if (each.item or each.id) not in doomed]:
        reasons = [*_counted("attachments-unsure", trashed), *_counted("attachments-young", waiting)]
        return [], trashed + waiting, [*unknown_citers(others), *reasons]
    needed, needed_names = (
        {key for key, users in table.items() if any((each.item or each.id) not in doomed for each in users)}
        for table in (cited.users, cited.names)
    )
    kind = Kind.FREED if claims.must_wait else Kind.UNUSED
    freed = attachment_items(store, kind, attachments.resized_copies(store.home, used - needed - claims.ids))
    own_names = _own_names(store, plan, used & (needed | claims.ids), needed_names | claims.names)
    names = [name_item(store, kind, name) for name in own_names]
    wanted, claimed = [], []
    for item in (item for item in trashed if _is_absent(store, item)):
        if _is_cited(item, needed, needed_names):
            wanted.append(item)
        elif _is_cited(item, claims.ids, claims.names):
            claimed.append(item)
        elif claims.must_wait and _is_young(item):
            waiting.append(item)
    reasons = [
        *claims.reasons((used - needed).union(map(_attachment_of, claimed))),
        *_counted("attachments-held", freed if claims.must_wait else []),
        *_counted("upload-names-held", names if claims.must_wait else []),
        *_counted("attachments-young", waiting),
        *_counted("attachments-wanted", wanted),
    ]
    return freed + names, wanted + claimed + waiting, reasons


def _counted(code: str, items: list[Item]) -> list[Problem]:
    return [Problem(code, count=len(items), bytes=sum(item.size for item in items))] if items else []


def _own_names(store: Store, plan: Plan, shared: set[str], needed: set[str]) -> list[Path]:
    """The names that only the plan's items gave to uploads that stay."""
    if not (names := uncited_names(store, shared, needed)):
        return []
    trashed = (slot for item in plan.destroy for slot in log_slots(store, item))
    used = set(mentions_at([*(session.folder for session in plan.sessions), *trashed]).names)
    return [name for name in names if _is_among(name, used)]


def plan_return(store: Store) -> Plan:
    """Bring back the trashed attachments that a session has come to cite."""
    absent = {
        item.parts[0].path if item.parts[0].role == _NAME else _attachment_of(item): item
        for item in store.trashed()
        if item.kind.on_purge is OnPurge.IF_UNCITED and _is_absent(store, item)
    }
    if not absent:
        return Plan("restore")
    store.refresh(thoroughly=True)
    since = min(item.deleted for item in absent.values()) / 1000 - GRACE_SECONDS
    written = (each for each in store.catalog.sessions if each.log_path and os.path.getmtime(each.log_path) > since)
    read = mentions_at(each.folder for each in written)
    ids, names = set(read.attachments), set(read.names)
    return Plan("restore", restore=[item for _, item in sorted(absent.items()) if _is_cited(item, ids, names)])


def due(trashed: Sequence[Item]) -> list[Item]:
    """What a purge freed a day ago or more."""
    return [item for item in trashed if item.kind is Kind.FREED and not _is_young(item)]
