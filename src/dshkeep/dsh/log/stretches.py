"""A log's lines from any point on, in stretches that can each be found again. Reading goes on past damage."""

from __future__ import annotations

import os
from collections.abc import Iterator
from io import BytesIO, FileIO
from itertools import pairwise
from typing import NamedTuple

import zstandard

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.frames import MAGIC, DamagedLog, Span

_WINDOW = 128 << 10
_LOST = b"\0\n"
"""Stands for bytes that cannot be unpacked. Like any other damaged line, it is not a row."""


class Place(NamedTuple):
    """A frame can be unpacked only from its start, so a place inside one also says how much to `skip`."""

    offset: int = 0
    skip: int = 0


START = Place()


def stretches(log: FileIO, start: Place = START) -> Iterator[tuple[Place, bytes]]:
    """Runs of whole lines, each with the place where it starts."""
    size, (offset, skip) = os.fstat(log.fileno()).st_size, start
    if not frames.is_compressed(log):
        for chunk in _as_far_as_readable(log, Span(offset, size, True)):
            yield Place(offset), chunk
            offset += len(chunk)
        return
    while offset < size:
        edges, done = _sound_frames(log, offset, size), 0
        if len(edges) > 1:
            end, chunks = edges[-1], _together(log, edges)
        else:
            end = _next_magic(log, offset + 1, size)
            chunks = _unsound(log, Span(offset, end, False), size)
        for chunk in chunks:
            if done + len(chunk) > skip:
                yield Place(offset, max(done, skip)), chunk[max(0, skip - done) :]
            done += len(chunk)
        offset, skip = end, 0


def _end_of(log: FileIO | BytesIO, start: int) -> int | None:
    try:
        return frames.frame_end(log, start)
    except (DamagedLog, zstandard.ZstdError):
        return None


def _sound_frames(log: FileIO, start: int, size: int) -> list[int]:
    """The edges of the next few frames, for as long as each ends where another starts or the file ends."""
    log.seek(start)
    held = log.read(min(_WINDOW, size - start))
    window, edges = BytesIO(held), [0]
    while (end := _end_of(window, edges[-1])) and (held.startswith(MAGIC, end) or end == len(held) == size - start):
        edges.append(end)
    if len(edges) == 1 and (end := _end_of(log, start)) and end <= size:  # It may be larger than the window.
        log.seek(end)
        if MAGIC.startswith(log.read(len(MAGIC))):
            return [start, end]
    return [start + edge for edge in edges]


def _next_magic(log: FileIO, start: int, size: int) -> int:
    for offset in range(start, size, _WINDOW):
        log.seek(offset)
        if (at := log.read(_WINDOW + len(MAGIC) - 1).find(MAGIC)) >= 0:
            return min(offset + at, size)
    return size


def _as_far_as_readable(log: FileIO, span: Span) -> Iterator[bytes]:
    try:
        yield from frames.chunks(log, span)
    except DamagedLog:
        yield _LOST


def _together(log: FileIO, edges: list[int]) -> Iterator[bytes]:
    """In one go, which is much faster. If that fails, one by one, without repeating what was given."""
    given = 0
    try:
        for chunk in frames.chunks(log, Span(edges[0], edges[-1], True)):
            given += len(chunk)
            yield chunk
    except DamagedLog:
        for start, end in pairwise(edges):
            for chunk in _as_far_as_readable(log, Span(start, end, True)):
                given = 0 if chunk is _LOST else given
                if rest := chunk[given:]:
                    yield rest
                given = max(0, given - len(chunk))


def _unsound(log: FileIO, span: Span, size: int) -> Iterator[bytes]:
    chunk = b""
    for chunk in _as_far_as_readable(log, span):
        yield chunk
    # An unfinished last frame is no damage: DSH may be writing it.
    if chunk is not _LOST and span.end < size:
        yield _LOST
