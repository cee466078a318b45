"""What one file holds of a string, and the file without it."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator
from io import FileIO
from pathlib import Path
from typing import Any

from msgspec import Struct

from dshkeep.dsh.edit.erase import Content, Eraser, Terms
from dshkeep.dsh.log.rewrite import Change, rewritten
from dshkeep.engine.check.sweep import plain_blocks
from dshkeep.engine.disk import read_blocks
from dshkeep.engine.kinds import Kind, OnErase
from dshkeep.errors import cause_of
from dshkeep.jsonio import as_node_writes, out_of_memory
from dshkeep.operations.inventory.places import ITEMS, JSON, LOG, PACKED, Place

_LARGEST_PARSED = 32 << 20
_LARGEST_HELD_ROW = 4096
_BLOCK = 1 << 20


class Held(Struct, gc=False, omit_defaults=True):
    matches: int = 0
    followed: int = 0
    cited: tuple[str, ...] = ()
    contexts: tuple[str, ...] = ()
    in_structure: bool = False
    has_uploads: bool = False
    """This and the fields above are copied from the `Eraser` that read the file."""
    is_binary: bool = False
    cleaned: Content | None = None
    """What an upload becomes."""
    cause: str | None = None
    """Why it could not be read through."""

    @property
    def changes(self) -> bool:
        return bool(self.matches or self.followed)


def examine(terms: Terms, place: Place) -> Held:
    held, eraser = Held(), Eraser(terms, place.id)
    try:
        if place.form == LOG:
            with FileIO(place.path) as log:
                for _ in eraser.changed_lines(log):
                    pass
        elif place.form == PACKED:
            texts = (
                block.decode(errors="replace") for block in plain_blocks(place.path) if terms.needle.may_be_in(block)
            )
            eraser.matches, held.is_binary = max((len(terms.needle.spans(text)) for text in texts), default=0), True
        elif (terms.holders and place.form in (JSON, ITEMS)) or _may_change(eraser, place.path):
            digest, size = hashlib.sha256(), 0
            for block in erased_file(eraser, place):
                held.is_binary |= b"\0" in block
                digest.update(block)
                size += len(block)
            held.cleaned = Content(digest.hexdigest(), size) if place.kind == "upload" and eraser.matches else None
    except FileNotFoundError:
        pass
    except MemoryError:
        held.cause = cause_of(out_of_memory())
    except (OSError, ValueError) as error:
        held.cause = cause_of(error)
    held.matches, held.followed, held.in_structure = eraser.matches, eraser.followed, eraser.in_structure
    held.has_uploads = eraser.has_uploads
    held.cited, held.contexts = tuple(eraser.cited), tuple(eraser.contexts or ())
    return held


def _may_change(eraser: Eraser, path: str) -> bool:
    tail = b""
    for block in read_blocks(Path(path)):
        if eraser.may_change(tail + block):
            return True
        tail = block[-64:]
    return False


def log_changes(eraser: Eraser, log: FileIO) -> dict[int, Change]:
    """A large row is erased again as it streams by, rather than held."""
    again = Eraser(eraser.terms, eraser.owner).line
    return {
        each.position: each.line if each.is_fragment or len(each.line) < _LARGEST_HELD_ROW else again
        for each in eraser.changed_lines(log)
    }


def erased_file(eraser: Eraser, place: Place) -> Iterator[bytes]:
    """DSH's JSON and ours is erased value by value. In anything else, a user's JSON too, only the string changes."""
    if place.form == LOG:
        with FileIO(place.path) as log:
            yield from rewritten(log, log_changes(eraser, log))
        return
    if place.form in (JSON, ITEMS) and os.path.getsize(place.path) <= _LARGEST_PARSED:
        raw = Path(place.path).read_bytes()
        try:
            document = json.loads(raw)
            if place.form == ITEMS:
                document["items"] = [_erased_item(eraser, item) for item in document["items"]]
            else:
                document = eraser.value(document, is_preview=eraser.is_holder)
        except (ValueError, KeyError, TypeError, RecursionError):
            pass
        else:
            yield as_node_writes(document, 2 if raw.startswith(b"{\n") else None) + b"\n" * raw.endswith(b"\n")
            return
    with open(place.path, encoding="utf-8", errors="surrogateescape", newline="") as file:
        for text, count in eraser.needle.erase_stream(iter(lambda: file.read(_BLOCK), ""), eraser.contexts):
            eraser.matches += count
            yield text.encode(errors="surrogateescape")


def _erased_item(eraser: Eraser, item: dict[str, Any]) -> dict[str, Any]:
    """An item of a trash manifest. The paths that its files return to stay."""
    kept = ("parts",) if Kind(item["kind"]).on_erase is OnErase.ALL else ("parts", "edit")
    is_holder = item["subject"]["id"] in eraser.terms.holders
    if "edit" in kept and (marks := (item.get("edit") or {}).get("marks")) and "tasks" in marks:
        marks["tasks"] = eraser.value(marks["tasks"], "tasks")
    return {
        key: value if key in kept else eraser.value(value, key, is_preview=is_holder and key == "subject")
        for key, value in item.items()
    }
