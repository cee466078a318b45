"""Making and taking back an offload: one `image/offload` row, which its undo turns into a filler.

The trash holds one line, `Mark`, by which the row is found again.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from io import FileIO
from typing import Any

from msgspec import Struct

from dshkeep import jsonio
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.images import TALLY, ImageLog, read_images
from dshkeep.dsh.log.rewrite import filler, packed
from dshkeep.dsh.log.rows import Json, count_rows, lines_at, lines_with, read_json
from dshkeep.dsh.log.rules import FILLER
from dshkeep.dsh.session import Session
from dshkeep.engine.editing import LogEditor, editing, session_of, unloadable
from dshkeep.engine.edits.edit import Edit
from dshkeep.engine.hosts.adapter import Adapter
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem

_TYPE, _UNDONE = "image/offload", f"{FILLER}offload"
_ITS_FORMS = (_TYPE, _UNDONE, f"{FILLER}removed")


class Mark(Struct):
    seq: int
    time: int | None = None
    """None while DSH has not said where it put the row. Then `seq` is the earliest place."""


_read_mark = jsonio.Reader(Mark)


class OffloadImages(Edit):
    targets: list[Json]
    """As in the row."""
    images: list[tuple[int, int, str]]
    """Each image's seq, its index in that message, and its attachment id."""

    def require(self, store: Store, item: Item) -> None:
        if (holder := store.hosts.holder(item.subject.id)) and (problem := holder.hello.refusal("offload")):
            raise problem

    def make(self, store: Store, items: Sequence[Item]) -> None:
        (item,) = items
        session, targets = store.catalog.by_id[item.subject.id], self.targets
        store.hosts.refresh()
        # The mark goes first: one with no row can be dropped, but a row with no mark could not be taken back.
        if holder := _appender(store, session):
            _save(store, item, Mark(_count(session)))
            _save(store, item, holder.ask("offload", Mark, id=session.id, targets=targets))
            store.refresh(session)
            if _row(store, item, session) is None:
                raise Problem("offload-not-written", id=session.id, title=session.title)
            return
        with editing(store, session) as editor:
            if editor.session.last_active != item.subject.last_active:
                raise Problem("stale-plan")
            mark = Mark(_count(editor.session), now := time.time_ns() // 1_000_000)
            _save(store, item, mark)
            editor.replace({}, mark.seq, [offload_row(mark.seq, now, targets)])

    def obstacle(self, store: Store, item: Item) -> Problem | None:
        if mark_of(store, item) is None:
            return None
        if (session := session_of(store, item)) is None:
            return item.problem("session-gone")
        try:
            row = _row(store, item, session)
        except Problem as problem:
            return problem
        if row is None:
            return None
        return store.hosts.edit_refusal(session) if row["type"] == _TYPE else item.problem("later-edit")

    def revert(self, store: Store, item: Item) -> None:
        if not (session := session_of(store, item)):
            return
        if store.hosts.edit_refusal(session) and not _row(store, item, session):
            return
        with editing(store, session) as editor:
            if (row := _row(store, item, editor.session)) and row["type"] == _TYPE:
                log = images_of(editor)
                editor.replace({row["seq"]: offload_row(row["seq"], row["time"], [])}, log.rows, tally(log))
            if mark_of(store, item):
                editor.recache(drop_gauges)


def offload_row(seq: int, at: int, targets: list[Json]) -> bytes:
    """DSH refuses a row without targets, so that is a filler."""
    if not targets:
        return filler("offload", seq, at)
    return jsonio.as_node_writes({"type": _TYPE, "seq": seq, "time": at, "data": {"targets": targets}})


def images_of(editor: LogEditor) -> ImageLog:
    with unloadable(editor.session):
        return read_images(str(editor.path))


def tally(log: ImageLog) -> list[bytes]:
    """To append when an offload is edited. Afterwards the log no longer shows what the newest reply was sent."""
    if not log.usage or (reply := log.usage[-1][0]) in log.tallies:
        return []
    return [filler(TALLY, log.rows, time.time_ns() // 1_000_000, reply=reply, tokens=log.image_tokens_at(reply))]


def _save(store: Store, item: Item, mark: Mark) -> None:
    slot = store.trash.notes(item)
    store.disk.write(slot, packed([jsonio.encode(mark)], ".zstd" in slot.name))
    store.disk.sync()


def mark_of(store: Store, item: Item) -> Mark | None:
    with suppress(FileNotFoundError), FileIO(store.trash.notes(item)) as file:
        return _read_mark(frames.first_line(file))
    return None


def _appender(store: Store, session: Session) -> Adapter | None:
    """The DSH that can add the row itself, which leaves the session's jobs running."""
    holder = store.hosts.holder(session.id)
    return holder if holder and not session.is_subagent and "images" in holder.hello.components else None


def refusal(store: Store, session: Session) -> Problem | None:
    """Why nothing can be offloaded in the session now."""
    if not _appender(store, session):
        return store.hosts.edit_refusal(session)
    turns = [work for work in store.hosts.residents()[session.id].work if work.kind == "turn"]
    return Problem("session-working", id=session.id, title=session.title, work=turns) if turns else None


def _count(session: Session) -> int:
    with FileIO(session.log_path or "") as log, unloadable(session):
        return count_rows(log)


def _row(store: Store, item: Item, session: Session) -> Json | None:
    """Our row, unless it was never written or is undone. Deleting a turn may have shortened it or made it a filler."""
    if (mark := mark_of(store, item)) is None:
        return None
    with FileIO(session.log_path or "") as log, unloadable(session):
        if mark.time is None:
            rows = (read_json(line) for _, line in lines_at(log, range(mark.seq, sys.maxsize)))
            wanted = _TYPE, {"targets": OffloadImages.of(item).targets}
            return next((row for row in rows if (row["type"], row["data"]) == wanted), None)
        row = find_row(log, mark.seq, mark.time)
    return row if row and row["type"] != _UNDONE else None


def find_row(log: FileIO, seq: int, at: int) -> Json | None:
    """An offload's row, or the filler that it became. Found by its time, since a repair numbers the rows anew."""
    lines = (line for chunk in frames.chunks(log) for line in lines_with(chunk, b'"time":%d,' % at))
    ours = [row for row in map(read_json, lines) if row["time"] == at and row["type"] in _ITS_FORMS]
    return min(ours, key=lambda row: abs(row["seq"] - seq), default=None)


def targets_in(row: Json | None) -> list[Json] | None:
    """Of a row from `find_row`. None if it is gone, or went with a deleted turn."""
    return row["data"].get("targets", []) if row and row["type"] in (_TYPE, _UNDONE) else None


def drop_gauges(rows: dict[str, Any]) -> None:
    """DSH works out the size of the context again when it opens the session. The title stays."""
    for key in [key for key in rows if key.startswith("context")]:
        del rows[key]
