"""Getting every whole row out of a damaged log, each once."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO

import zstandard
from msgspec import Struct, field

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import Json, read_json
from dshkeep.dsh.log.rules import MOST_ROWS, TOO_MANY_ROWS, need

LARGEST = 256 << 20
_BITE = 1 << 12
_LINE = re.compile(rb"[^\n]+")


class Salvage(Struct):
    header: Json | None = None
    rows: list[Json] = field(default_factory=list)
    unreadable_bytes: int = 0


def salvage(path: str) -> Salvage:
    found, seen = Salvage(), set()
    for count, line in enumerate(_lines(path, found)):
        need(count < MOST_ROWS, TOO_MANY_ROWS)
        if line.strip() and line not in seen:
            seen.add(line)
            try:
                row = read_json(line.lstrip(b"\0").removeprefix(b"\xef\xbb\xbf"))
            except ValueError:
                row = {}
            if row.get("type") == "session" and "id" in row:
                found.header = found.header or row
            elif (
                isinstance(row.get("type"), str) and isinstance(row.get("seq", row.get("seq0")), int) and "data" in row
            ):
                found.rows.append(row)
            else:
                found.unreadable_bytes += len(line)
    return found


def _lines(path: str, found: Salvage) -> Iterator[bytes]:
    with FileIO(path) as log:
        raw = log.read(LARGEST + 1)
        size = 0
        for text in _frames(log, raw, found) if frames.MAGIC in raw or frames.is_compressed(log) else [raw]:
            need(max(len(raw), size := size + len(text)) <= LARGEST, f"it is larger than {LARGEST >> 20} MiB")
            yield from (line[0] for line in _LINE.finditer(text))


def _frames(log: FileIO, raw: bytes, found: Salvage) -> Iterator[bytes]:
    if raw.lstrip().startswith(b"{"):  # Unpacked by hand, and saved under its old name.
        yield raw
        return
    at = 0
    while at < len(raw):
        text, is_whole, end = b"", False, at
        with suppress(ValueError, zstandard.ZstdError):
            text, is_whole = _unpacked(raw[at : (end := frames.frame_end(log, at))])
        if not is_whole:
            end = following if (following := raw.find(frames.MAGIC, at + 1)) >= 0 else len(raw)
            found.unreadable_bytes += end - at
            text = b""
            with suppress(zstandard.ZstdError):
                text = _unpacked(raw[at:end])[0].rpartition(b"\n")[0]
        yield text
        at = end


def _unpacked(frame: bytes) -> tuple[bytes, bool]:
    stream, text = zstandard.ZstdDecompressor().decompressobj(), bytearray()
    for at in range(0, len(frame), _BITE):
        if not stream.eof and len(text) <= LARGEST:
            text += stream.decompress(frame[at : at + _BITE])
    return bytes(text), stream.eof or len(text) > LARGEST
