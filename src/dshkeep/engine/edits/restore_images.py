"""Putting offloaded images back in the context, by taking them out of the rows that offload them.

Its undo returns them to the same rows, so that the offloads before it can still be undone.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from io import FileIO
from pathlib import Path

from msgspec import Struct, field

from dshkeep import jsonio
from dshkeep.dsh import attachments
from dshkeep.dsh.log.images import ImageLog, Shown, image_blocks, read_images, targets_of
from dshkeep.dsh.log.rows import Json, read_json
from dshkeep.dsh.log.rules import message_of
from dshkeep.engine.disk import read_blocks, staged_name
from dshkeep.engine.editing import editing, session_of, unloadable
from dshkeep.engine.edits.edit import Edit
from dshkeep.engine.edits.offload import drop_gauges, find_row, images_of, offload_row, tally, targets_in
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem


class Returning(Struct):
    """An image, known by what a repair or a deleted turn leaves as it is, and the row that offloaded it."""

    attachment: str
    time: int
    index: int
    row_seq: int
    row_time: int

    def among(self, images: Iterable[Shown]) -> Shown | None:
        mine = self.attachment, self.time, self.index
        return next((each for each in images if (each.attachment, each.time, each.index) == mine), None)


class RestoreImages(Edit):
    images: list[Returning]
    objects: dict[str, str] = field(default_factory=dict)
    """By attachment id, the trash item that holds a stored copy which is needed."""

    def make(self, store: Store, items: Sequence[Item]) -> None:
        (item,) = items
        # Before the log changes, since a turn fails if its image is missing. Copied, so the older item stays whole.
        for held in store.trash.find(sorted(set(self.objects.values()))):
            for id, slot in objects_in(store, held).items():
                if self.objects.get(id) == held.key and (path := attachments.object_path(store.home, id)):
                    store.disk.write(path, read_blocks(slot))
        store.disk.sync()
        with editing(store, store.catalog.by_id[item.subject.id]) as editor:
            log, by_row = images_of(editor), defaultdict(list)
            offloaded = [image for image in log.images if image.state == "offloaded"]
            for each in self.images:
                if (image := each.among(offloaded)) is None:
                    raise Problem("stale-plan")
                by_row[image.offloaded_at].append(image)
            editor.replace({seq: partial(_without, images) for seq, images in by_row.items()}, log.rows, tally(log))
            editor.recache(drop_gauges)

    def obstacle(self, store: Store, item: Item) -> Problem | None:
        if (session := session_of(store, item)) is None:
            return item.problem("session-gone")
        try:
            with unloadable(session):
                is_needed = self._in_context(read_images(session.log_path or ""))
        except Problem as problem:
            return problem
        return store.hosts.edit_refusal(session) if is_needed else None

    def revert(self, store: Store, item: Item) -> None:
        # A finished copy stays, since DSH may have begun to use it.
        for id in self.objects:
            if path := attachments.object_path(store.home, id):
                store.disk.remove(staged_name(path))
        if not (session := session_of(store, item)):
            return
        with unloadable(session):
            if store.hosts.edit_refusal(session) and not self._in_context(read_images(session.log_path or "")):
                return
        with editing(store, session) as editor:
            log, by_row, rest = images_of(editor), defaultdict(list), []
            for each, image in self._in_context(log):
                by_row[each.row_seq, each.row_time].append(image)
            changes = {}
            for place, images in by_row.items():
                with FileIO(editor.path) as file:
                    row = find_row(file, *place)
                # A row can offload only messages before it, and a tool result may have been shortened since.
                if row and (targets := targets_in(row)) is not None and all(each.seq < row["seq"] for each in images):
                    changes[row["seq"]] = offload_row(row["seq"], row["time"], _joined(targets, targets_of(images)))
                else:
                    rest += images
            if by_row:
                appended = tally(log)
                if rest:
                    appended.append(
                        offload_row(log.rows + len(appended), time.time_ns() // 1_000_000, targets_of(rest))
                    )
                editor.replace(changes, log.rows, appended)
            editor.recache(drop_gauges)

    def _in_context(self, log: ImageLog) -> list[tuple[Returning, Shown]]:
        sent = log.in_context
        return [(each, image) for each in self.images if (image := each.among(sent))]


def objects_in(store: Store, item: Item) -> dict[str, Path]:
    """Where each stored attachment of a trash item lies, by its id."""
    parts = (part for part in item.parts if part.role == "object")
    return {attachments.id_of_object(part.path): store.trash.slot(item, part) for part in parts}


def _without(images: list[Shown], line: bytes) -> bytes:
    row = read_json(line)
    if row["seq"] == images[0].seq:
        blocks = image_blocks(message_of(row))
        for image in images:
            del blocks[image.index]["offloaded"]
        return jsonio.as_node_writes(row)
    returning = {(image.seq, image.index) for image in images}
    for target in row["data"]["targets"]:
        target["imageIndexes"] = [at for at in target["imageIndexes"] if (target["seq"], at) not in returning]
    return offload_row(row["seq"], row["time"], [each for each in row["data"]["targets"] if each["imageIndexes"]])


def _joined(first: list[Json], second: list[Json]) -> list[Json]:
    indexes: dict[int, list[int]] = defaultdict(list)
    for target in (*first, *second):
        indexes[target["seq"]] += target["imageIndexes"]
    return [{"seq": seq, "imageIndexes": sorted(indexes[seq])} for seq in sorted(indexes)]
