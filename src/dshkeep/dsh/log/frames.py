"""A log's bytes: concatenated zstd frames of whole lines, or plain lines. Memory stays bounded."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO, FileIO
from typing import Any, NamedTuple

import zstandard

MAGIC = b"\x28\xb5\x2f\xfd"
MAX_LINE = 128 << 20
_MOST_EXPANSION = 1000
_ANY_EXPANSION_UP_TO = 2 << 30
_BLOCK = 120 << 10
_CHUNK = 1 << 20
_TAIL_WINDOWS = (4 << 10, 64 << 10, 1 << 20)
_LONGEST_FRAME_HEADER = 18
_MAX_TAIL_FRAME = 8 << 20


class DamagedLog(ValueError):
    """The bytes cannot be read as a log. The message says why."""


class _PerThread(threading.local):
    """A decompressor costs more to make than a header does to read, and threads cannot share one."""

    def __init__(self) -> None:
        self.decompressor = zstandard.ZstdDecompressor()
        self.idle: list[zstandard.ZstdDecompressor] = []
        """For streams, which may be interleaved."""


_shared = _PerThread()
# Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise each log's text gets fresh
# pages from the system, which makes reading many logs take a third longer.
bytes(8 * _CHUNK)


class Span(NamedTuple):
    """Where a frame lies. It is not `whole` if the file ends inside it."""

    start: int
    end: int
    whole: bool


def is_compressed(log: FileIO) -> bool:
    """By its name if that says so, since its start may be damaged. A renamed copy is told by its first bytes."""
    if ".zstd" in os.path.basename(log.name):
        return True
    at = log.tell()
    log.seek(0)
    start = log.read(len(MAGIC))
    log.seek(at)
    return start == MAGIC and not str(log.name).endswith(".jsonl")


def spans(log: FileIO) -> Iterator[Span]:
    """Each frame, found from its block headers without decompressing. A plain log is one span."""
    size, start = os.fstat(log.fileno()).st_size, 0
    if not is_compressed(log):
        yield Span(0, size, True)
        return
    while start < size:
        end = frame_end(log, start)
        yield Span(start, min(end, size), end <= size)
        start = end


def ends_torn(log: FileIO) -> bool:
    """Whether its last frame, or a plain log's last line, is unfinished."""
    size = os.fstat(log.fileno()).st_size
    start = log.seek(max(0, size - _BLOCK))
    tail = log.read(size - start)
    if not is_compressed(log):
        return bool(tail) and not tail.endswith(b"\n")
    try:
        # Most logs show near their end that they are whole, which saves a walk through every frame.
        if (at := tail.rfind(MAGIC)) >= 0 and frame_end(log, start + at) == size:
            return False
        return not all(span.whole for span in spans(log))
    except (DamagedLog, zstandard.ZstdError):
        return False  # That is damage of another kind.


def frame_end(log: FileIO | BytesIO, start: int) -> int:
    """Past the end of the file if the frame is cut short."""
    log.seek(start)
    head = log.read(_LONGEST_FRAME_HEADER)
    if not MAGIC.startswith(head[:4]):
        raise DamagedLog(f"there is no frame at byte {start}")
    if len(head) < 5:
        return start + _LONGEST_FRAME_HEADER
    at, has_checksum, is_last = start + zstandard.frame_header_size(head), head[4] >> 2 & 1, False
    while not is_last:
        log.seek(at)
        if len(block := log.read(3)) < 3:
            return at + 3
        bits = int.from_bytes(block, "little")
        is_last, is_run = bool(bits & 1), bits >> 1 & 3 == 1
        at += 3 + (1 if is_run else bits >> 3)
    return at + 4 * has_checksum


def states_its_size(log: FileIO, span: Span) -> bool:
    log.seek(span.start + len(MAGIC))
    return log.read(1)[0] >> 5 != 0


def raw(log: FileIO, span: Span) -> Iterator[bytes]:
    reader = _SpanReader(log, span)
    while block := reader.read(_CHUNK):
        yield block


class _SpanReader:
    """Keeps its own position, so that several can share one file."""

    def __init__(self, log: FileIO, span: Span) -> None:
        self._log, self._at, self._end = log, span.start, span.end

    def read(self, size: int) -> bytes:
        self._log.seek(self._at)
        block = self._log.read(min(size, self._end - self._at))
        self._at += len(block)
        return block


def first_line(log: FileIO) -> bytes:
    line = b""
    for block in _blocks(log, _shared.decompressor, 1024):
        line += block
        if b"\n" in block:
            return line[: line.index(b"\n")]
        if len(line) > _CHUNK:
            break
    raise DamagedLog("the file has no header line")


def chunks(log: FileIO, span: Span | None = None) -> Iterator[bytes]:
    """The log, or one span of it, in runs of whole lines. An unfinished last line is left out, as DSH leaves it.

    Everything before a damaged frame is yielded before DamagedLog is raised.
    """
    if span is None and (text := _at_once(log)):
        yield text
        return
    held: list[bytes] = []
    size = total = 0
    damage = None
    decompressor = _shared.idle.pop() if _shared.idle else zstandard.ZstdDecompressor()
    try:
        for block in _blocks(log, decompressor, _BLOCK, span):
            held.append(block)
            size, total = size + len(block), total + len(block)
            if total > _ANY_EXPANSION_UP_TO and total > _MOST_EXPANSION * os.fstat(log.fileno()).st_size:
                raise DamagedLog(f"it unpacks to more than {_MOST_EXPANSION:,} times its size")
            if size > MAX_LINE + _CHUNK:
                raise DamagedLog(f"a row is longer than {MAX_LINE >> 20} MiB")
            if size >= _CHUNK and (end := block.rfind(b"\n") + 1):
                held[-1] = block[:end]
                yield b"".join(held)
                held, size = [block[end:]], len(block) - end
    except DamagedLog as error:
        damage = error
    _shared.idle.append(decompressor)
    while held and b"\n" not in held[-1]:
        held.pop()
    if held:
        held[-1] = held[-1][: held[-1].rindex(b"\n") + 1]
        yield b"".join(held)
    if damage:
        raise damage


def _at_once(log: FileIO) -> bytes | None:
    """The whole lines of a small, sound log. One call for all its frames is quicker than one for each."""
    if os.fstat(log.fileno()).st_size < _CHUNK // 2 and is_compressed(log):
        log.seek(0)
        reader = _shared.decompressor.stream_reader(log.readall(), read_across_frames=True)
        with suppress(zstandard.ZstdError):
            text = reader.read(4 * _CHUNK)
            if not reader.read(1):
                return text[: text.rfind(b"\n") + 1]
    return None


def _blocks(
    log: FileIO, decompressor: zstandard.ZstdDecompressor, size: int, span: Span | None = None
) -> Iterator[bytes]:
    log.seek(0)
    source: Any = _SpanReader(log, span) if span else log
    read: Callable[[int], bytes] = source.read
    if is_compressed(log):
        read = decompressor.stream_reader(source, read_size=size, read_across_frames=True, closefd=False).read1
    try:
        while block := read(size):
            yield block
    except zstandard.ZstdError as error:
        raise DamagedLog(str(error)) from None


def chunks_backwards(log: FileIO, size: int) -> Iterator[bytes]:
    """Runs of whole lines from the end of the log, newest run first.

    It stops early at a torn or very large frame, and after about a megabyte: then use `chunks`.
    """
    end, compressed = size, is_compressed(log)
    for width in _TAIL_WINDOWS:
        start = max(0, end - width)
        log.seek(start)
        window = log.read(end - start)
        if not compressed:
            cut = window.find(b"\n") + 1 if start else 0
            if not window.endswith(b"\n"):
                return
            yield window[cut:]
            end = start + cut
            continue
        at = len(window)
        while (at := window.rfind(MAGIC, 0, at)) >= 0:
            # The magic can also occur inside a frame; only a real frame decodes up to `end`.
            if (lines := _whole_frame(window[at : end - start])) is not None:
                yield lines
                end = start + at


def _whole_frame(frame: bytes) -> bytes | None:
    # DSH's frames do not state their size, and reserving the larger limit costs more than most frames do.
    for limit in (_BLOCK, _MAX_TAIL_FRAME):
        try:
            if zstandard.frame_content_size(frame) <= limit:
                return _shared.decompressor.decompress(frame, max_output_size=limit, allow_extra_data=False)
        except zstandard.ZstdError:
            continue
    return None
