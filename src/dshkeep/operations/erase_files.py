"""What one file holds of a string, and the file without it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from io import FileIO
from pathlib import Path

from msgspec import Struct

from dshkeep.dsh.erasing import Eraser
from dshkeep.dsh.needle import Needle
from dshkeep.dsh.rewrite import Change
from dshkeep.engine.disk import read_blocks
from dshkeep.errors import cause_of
from dshkeep.jsonio import as_node_writes
from dshkeep.operations.inventory.places import Place

_LARGEST_PARSED = 32 << 20
_BLOCK = 1 << 20


class Held(Struct, gc=False):
    matches: int = 0
    in_structure: bool = False
    is_binary: bool = False
    cause: str | None = None
    """Why it could not be read through."""


def examine(needle: Needle, place: Place) -> Held:
    held, eraser = Held(), Eraser(needle)
    try:
        if place.is_log:
            with FileIO(place.path) as log:
                for _ in eraser.changed_lines(log):
                    pass
        elif _may_hold(needle, place.path):
            held.is_binary = any([b"\0" in block for block in erased_file(eraser, place)])  # noqa: C419
    except FileNotFoundError:
        pass
    except (OSError, ValueError) as error:
        held.cause = cause_of(error)
    held.matches, held.in_structure = eraser.matches, eraser.in_structure
    return held


def _may_hold(needle: Needle, path: str) -> bool:
    tail = b""
    for block in read_blocks(Path(path)):
        if needle.may_be_in(tail + block):
            return True
        tail = block[-64:]
    return False


def log_changes(eraser: Eraser, log: FileIO) -> dict[int, Change]:
    """A large row is erased again as it streams by, rather than held."""
    again = Eraser(eraser.needle).line
    return {at: line if len(line) < 4096 or b'"seq0"' in line[:60] else again for at, line in eraser.changed_lines(log)}


def erased_file(eraser: Eraser, place: Place) -> Iterator[bytes]:
    """DSH's JSON and ours is erased value by value. Anything else, a user's own JSON included, as text."""
    name = os.path.basename(place.path)
    is_ours = place.kind in ("cache", "store") or (
        name.endswith(".json") and Path(place.path).parent.name.startswith("op-")
    )
    if is_ours and os.path.getsize(place.path) <= _LARGEST_PARSED:
        raw = Path(place.path).read_bytes()
        try:
            document = json.loads(raw)
        except ValueError:
            pass
        else:
            indent = 2 if raw.startswith(b"{\n") else None
            yield as_node_writes(eraser.value(document), indent) + b"\n" * raw.endswith(b"\n")
            return
    with open(place.path, encoding="utf-8", errors="surrogateescape", newline="") as file:
        for text, count in eraser.needle.erase_stream(iter(lambda: file.read(_BLOCK), "")):
            eraser.matches += count
            yield text.encode(errors="surrogateescape")
