"""The stored images that must come back with other trash items, lest DSH fail every turn for want of one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from dshkeep.dsh import attachments
from dshkeep.dsh.home import EDITABLE_FORMATS, log_format
from dshkeep.dsh.log.images import read_images
from dshkeep.engine.editing import session_of
from dshkeep.engine.edits.offload import OffloadImages
from dshkeep.engine.kinds import Kind
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem
from dshkeep.operations.images.ls import image_log
from dshkeep.operations.inventory.citations import cited_by


def with_objects(store: Store, trashed: Sequence[Item], items: list[Item], remarks: list[Problem]) -> list[Item]:
    """`items` and the objects that they need. Refuses to undo an offload whose object is gone for good."""
    held, objects = _objects(trashed), _objects(items)
    # Reading every returning log is slow, and needless unless we have ever taken an object.
    if not held and all(operation.verb != "offload" for operation in store.journal.history([])):
        return items
    for item in items:
        if item.kind is Kind.OFFLOAD:
            wanted = _uncovered(store, item, remarks)
            missing = {id for id in wanted if not attachments.is_intact(store.home, id)}
            if lost := {id for id in missing if id not in held or attachments.stored(store.home, id)}:
                raise item.problem("object-purged", count=len(lost))
        elif (cited := cited_by(store, item)) is None:
            missing = {id for id in held if not attachments.stored(store.home, id)}
        else:
            missing = {id for id in cited if not attachments.stored(store.home, id)}
            if missing and (sent := _sent(store, item)) is not None:
                missing &= sent
            elif missing:
                missing -= {id for id in missing if id not in held and attachments.is_upload(store.home, id)}
            if lost := missing - held.keys():
                remarks.append(item.problem("images-lost", count=len(lost)))
        for id in sorted(missing & held.keys()):
            objects.setdefault(id, held[id])
    # Items return in reverse, so the objects are in place before anything cites them.
    keys = {item.key for item in objects.values()}
    return [*(item for item in items if item.key not in keys), *objects.values()]


def _objects(items: Sequence[Item]) -> dict[str, Item]:
    parts = ((part, item) for item in items for part in item.parts if part.role == "object")
    return {attachments.id_of_object(part.path): item for part, item in parts}


def _uncovered(store: Store, item: Item, remarks: list[Problem]) -> set[str]:
    """The offload's attachments whose messages are still in the log, and that no summary has replaced."""
    if not (session := session_of(store, item)):
        return set()
    log, images = image_log(session), OffloadImages.of(item).images
    shown = {image.attachment for image in log.images if image.seq in log.surface}
    ids = [id for _, _, id in images if id in shown]
    if len(ids) < len(images):
        remarks.append(Problem("images-stay-out", count=len(images) - len(ids)))
    return set(ids)


def _sent(store: Store, item: Item) -> set[str] | None:
    """What a trashed session would send to the model, if we can tell."""
    with suppress(OSError, ValueError):
        if item.folder:
            for path in store.trash.slot(item, item.folder).iterdir():
                if log_format(path.name) in EDITABLE_FORMATS:
                    log = read_images(str(path))
                    return {image.attachment for image in log.in_context} | log.queued
    return None
