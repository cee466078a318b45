"""A new file from an old one, by a recipe that holds no conversation text."""

from __future__ import annotations

from collections.abc import Iterator
from io import FileIO
from pathlib import Path

from msgspec import Struct

from dshkeep.dsh.home import EDITABLE_FORMATS
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.images import read_images, targets_of
from dshkeep.dsh.log.older import runs
from dshkeep.dsh.log.rewrite import filler, packed
from dshkeep.dsh.log.rows import Json, read_json, row_lines
from dshkeep.dsh.log.subagents import Listing
from dshkeep.dsh.repair.rebuild import repaired
from dshkeep.dsh.repair.salvage import salvage
from dshkeep.jsonio import as_node_writes

_SETS_THE_FOLDER = (b'{"type":"working-directory/change"', b'{"type":"workspace-root/change"')
_LISTED_BY = ("title", "sessionListMetadata", "subagent")


class Recipe(Struct, omit_defaults=True):
    """With only `source`, a copy. Paths are as `Home.portable` gives them."""

    path: str
    source: str
    header: Json | None = None
    repair: bool = False
    run: int = 0
    """Which of the logs that a damaged one of an older format splits into."""
    also_known: tuple[str, ...] = ()
    """Row types that we do not know but DSH does, and that a repair therefore leaves as they are."""
    unlist: tuple[str, ...] = ()
    offload: tuple[str, ...] = ()


def remade_log(source: Path, recipe: Recipe, header: Json, now: int) -> Iterator[bytes]:
    if not recipe.repair:
        lines = _lines(source, recipe, header, now)
    elif header["version"] in EDITABLE_FORMATS:
        lines = iter(repaired(header, salvage(str(source)), recipe.also_known)[0])
    else:
        lines = map(as_node_writes, (header, *runs(salvage(str(source)).rows)[recipe.run]))
    return packed(lines, recipe.path.endswith(".zstd"))


def _lines(source: Path, recipe: Recipe, header: Json, now: int) -> Iterator[bytes]:
    changes: dict[int, bytes] = {}
    if recipe.unlist:
        listing = Listing(str(source))
        changes = {seq: line for child in recipe.unlist for seq, line in listing.set(child, None).items()}
    yield as_node_writes(header)
    count = 0
    with FileIO(source) as log:
        was = read_json(frames.first_line(log)).get("cwd")
        for count, line in enumerate(row_lines(log), 1):
            is_moved = was != header.get("cwd") and line.startswith(_SETS_THE_FOLDER)
            yield _moved_line(line, str(was), header["cwd"]) if is_moved else changes.get(count - 1, line)
    if recipe.offload:
        targets = targets_of(each for each in read_images(str(source)).in_context if each.attachment in recipe.offload)
        yield as_node_writes({"type": "image/offload", "seq": count, "time": now, "data": {"targets": targets}})
    elif header["version"] in EDITABLE_FORMATS and (changes or was != header.get("cwd")):
        # An open tab takes in a session again only if its newest seq has risen.
        yield filler("edited", count, now)


def moved_path(path: str, old: str, new: str) -> str:
    return new + path[len(old) :] if path == old or path.startswith((f"{old}/", f"{old}\\")) else path


def _moved_line(line: bytes, old: str, new: str) -> bytes:
    row = read_json(line)
    row["data"] = {
        key: moved_path(each, old, new) if isinstance(each, str) else each for key, each in row["data"].items()
    }
    return as_node_writes(row)


def remade_cache(raw: bytes, header: Json, last_seq: int) -> bytes:
    """Only what DSH lists a session by. It works out the rest again from the new log."""
    document = read_json(raw)
    record = document["record"]
    record["identity"] |= {"cwd": header["cwd"]} if "cwd" in header else {}
    rows = ((key, row) for key, row in record["rows"].items() if key in _LISTED_BY)
    record["rows"] = {key: row | {"seq": min(row["seq"], last_seq)} for key, row in rows}
    return as_node_writes(document, indent=2) + b"\n"
