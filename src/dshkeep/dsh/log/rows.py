"""A log's header, and quick ways to pick rows out of its lines."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import FileIO
from typing import Any, Literal

from msgspec import Struct, field

from dshkeep import quickbytes
from dshkeep.dsh.log import frames
from dshkeep.jsonio import Reader

Json = dict[str, Any]
_MOST_UNREADABLE = 100


class Header(Struct, rename="camel", gc=False):
    type: Literal["session"]
    version: int
    id: str
    created_at: int
    cwd: str | None = None
    parent_session: str | None = None
    origin: str | None = None
    is_seeded: bool = False
    seed_length: int = 0


class Envelope(Struct, gc=False):
    """A row without its data. Packed stream rows of format 0 have no `seq` or `time`."""

    type: str
    seq: int = -1
    time: int = 0


class Row(Envelope):
    data: Json = field(default_factory=dict)


read_json = Reader(Json)
_read_header = Reader(Header)
_read_envelope = Reader(Envelope)
_read_row = Reader(Row)


def read_header(log: FileIO) -> Header:
    return _read_header(frames.first_line(log))


def row_lines(log: FileIO) -> Iterator[bytes]:
    """Every line after the header."""
    for index, chunk in enumerate(frames.chunks(log)):
        yield from chunk.split(b"\n")[not index : -1]


def lines_at(log: FileIO, seqs: Sequence[int]) -> Iterator[tuple[int, bytes]]:
    """Those of the ascending `seqs` that a dense log has, with their lines. It is read no further than the last."""
    first, done = -1, 0
    if not seqs:
        return
    for chunk in frames.chunks(log):
        following = first + quickbytes.count(chunk, b"\n")
        if wanted := seqs[done : (done := bisect_left(seqs, following))]:
            lines = chunk.split(b"\n")
            yield from ((seq, lines[seq - first]) for seq in wanted)
        if done == len(seqs):
            return
        first = following


def count_rows(log: FileIO) -> int:
    return sum(quickbytes.count(chunk, b"\n") for chunk in frames.chunks(log)) - 1


def envelopes_backwards(chunk: bytes) -> Iterator[Envelope]:
    end, unreadable = len(chunk) - 1, 0
    while end > 0 and unreadable < _MOST_UNREADABLE:
        start = chunk.rfind(b"\n", 0, end) + 1
        try:
            envelope = _read_envelope(chunk[start:end])
        except ValueError:
            unreadable += 1
        else:
            yield envelope
        end = start - 1


def lines_with(chunk: bytes, marker: bytes) -> Iterator[bytes]:
    """The lines of `chunk` that hold `marker`, found without splitting the rest."""
    end = 0
    while (at := quickbytes.find(chunk, marker, end)) >= 0:
        end = chunk.index(b"\n", at)
        yield chunk[chunk.rfind(b"\n", 0, at) + 1 : end]


def rows_of_type(chunk: bytes, row_type: str) -> list[Row]:
    """The readable rows of one type in `chunk`."""
    rows = []
    for line in lines_with(chunk, f'"{row_type}"'.encode()):
        with suppress(ValueError):
            if (row := _read_row(line)).type == row_type:
                rows.append(row)
    return rows
