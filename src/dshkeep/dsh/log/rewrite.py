"""Rewriting rows of a log as a stream. Frames with no changed row are copied byte for byte."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from io import FileIO

import zstandard

from dshkeep import quickbytes
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rules import FILLER
from dshkeep.jsonio import as_node_writes

Change = bytes | Callable[[bytes], bytes] | None
"""A row's new line, a way to make it from the old one, or None to leave the row out."""
_FRAME_SIZE = 1 << 20


def filler(kind: str, seq: int, time: int, **data: object) -> bytes:
    """A row that DSH keeps in its place but ignores, with or without our plugin."""
    return as_node_writes({"type": FILLER + kind, "seq": seq, "time": time, "data": data, "ignorable": True})


def rewritten(log: FileIO, changes: Mapping[int, Change], appended: Sequence[bytes] = ()) -> Iterator[bytes]:
    """The log with the rows at the seqs in `changes` replaced, and `appended` after the last.

    A row is found by its position, so the log must be dense. A torn end is cut back to its whole lines, as DSH would.
    """
    compressed = frames.is_compressed(log)
    compressor = zstandard.ZstdCompressor(write_checksum=True)

    def pack(lines: bytes, sized: bool = False) -> bytes:
        # Packed as the frame was before, so that an edit and its undo give back the very same bytes.
        stream = compressor.compressobj(size=len(lines) if sized else -1)
        return stream.compress(lines) + stream.flush() if compressed else lines

    changed = sorted(changes)
    seq = -1  # The header.
    untouched = frames.Span(0, 0, True)
    for span in frames.spans(log):
        if span.whole and compressed:
            ahead = bisect_left(changed, seq)
            chunks = frames.chunks(log, span) if ahead < len(changed) else ()
            following = seq + sum(quickbytes.count(chunk, b"\n") for chunk in chunks)
            if ahead == bisect_left(changed, following):
                untouched, seq = frames.Span(untouched.start, span.end, True), following
                continue
        yield from frames.raw(log, untouched)
        untouched = frames.Span(span.end, span.end, True)
        for chunk in frames.chunks(log, span):
            lines = chunk.split(b"\n")[:-1]
            edited = (_changed(changes.get(at, line), line) for at, line in enumerate(lines, seq))
            if kept := b"".join(line + b"\n" for line in edited if line is not None):
                yield pack(kept, sized=compressed and frames.states_its_size(log, span))
            seq += len(lines)
    yield from frames.raw(log, untouched)
    if appended:
        yield pack(b"".join(line + b"\n" for line in appended))


def _changed(change: Change, line: bytes) -> bytes | None:
    return change(line) if callable(change) else change


def packed(lines: Iterable[bytes], compressed: bool) -> Iterator[bytes]:
    """A new log of these lines: the first in a frame of its own, the rest in frames of about a megabyte."""
    pack = zstandard.ZstdCompressor(write_checksum=True).compress if compressed else bytes
    held = bytearray()
    for index, line in enumerate(lines):
        held += line + b"\n"
        if not index or len(held) >= _FRAME_SIZE:
            yield pack(held)
            held.clear()
    if held:
        yield pack(held)
