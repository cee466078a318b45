"""Keeping moves and repairs undoable through an erase.

Their undo checks, by a receipt, that each file that they made still begins with the same bytes. When an erase rewrites
such a file, the receipt is written anew for the same rows.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from io import FileIO
from pathlib import Path

from dshkeep import jsonio
from dshkeep.dsh.log import frames
from dshkeep.engine.edits.replace_files import fingerprint_of, read_receipt
from dshkeep.engine.kinds import OnRestore
from dshkeep.engine.store import Store
from dshkeep.operations.inventory.places import LOG, Place


class Receipts:
    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def _by_file(self) -> dict[str, list[Path]]:
        trash, found = self._store.trash, defaultdict(list)
        for slot in (trash.notes(item) for item in trash.items([]) if item.kind.on_restore is OnRestore.SWAP_BACK):
            with suppress(OSError, ValueError):
                for path in read_receipt(slot.read_bytes()):
                    found[path].append(slot)
        return found

    @contextmanager
    def following(self, place: Place) -> Iterator[None]:
        """Keeps undo working while a file is rewritten, also one that a later operation has put in the trash."""
        name = place.origin or self._store.home.portable(place.path)
        covered: dict[Path, int | None] = {}
        for slot in self._by_file.get(name, ()):
            size, digest = read_receipt(slot.read_bytes())[name]
            if fingerprint_of(Path(place.path), size) == (size, digest):
                covered[slot] = _rows_before(place.path, size) if place.form == LOG else None
        yield
        for slot, rows in covered.items():
            size = Path(place.path).stat().st_size if rows is None else _end_of_rows(place.path, rows)
            receipt = read_receipt(slot.read_bytes()) | {name: fingerprint_of(Path(place.path), size)}
            self._store.disk.write(slot, jsonio.encode(receipt) + b"\n")


def _rows_before(path: str, size: int) -> int:
    with FileIO(path) as log:
        return _rows_in(log, frames.Span(0, size, True))


def _rows_in(log: FileIO, span: frames.Span) -> int:
    return sum(chunk.count(b"\n") for chunk in frames.chunks(log, span))


def _end_of_rows(path: str, rows: int) -> int:
    """Rewriting never joins two frames, so the rows still end where a frame does."""
    with FileIO(path) as log, open(path, "rb") as plain:
        if not frames.is_compressed(log):
            return sum(len(plain.readline()) for _ in range(rows))
        end = 0
        for span in frames.spans(log):
            if rows <= 0:
                break
            rows, end = rows - _rows_in(log, span), span.end
        return end
