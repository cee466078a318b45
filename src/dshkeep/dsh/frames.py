"""A log's bytes: concatenated zstd frames of whole lines, or plain lines. Memory stays bounded."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from io import FileIO

import zstandard

MAGIC = b"\x28\xb5\x2f\xfd"
MAX_LINE = 128 << 20
_BLOCK = 120 << 10
_CHUNK = 1 << 20
_TAIL_WINDOWS = (4 << 10, 64 << 10, 1 << 20)
_MAX_TAIL_FRAME = 8 << 20


class DamagedLog(ValueError):
    """The bytes cannot be read as a log. The message says why."""


class _PerThread(threading.local):
    """A decompressor costs more to make than a header does to read, and threads cannot share one."""

    def __init__(self) -> None:
        self.decompressor = zstandard.ZstdDecompressor()


_shared = _PerThread()


def is_compressed(log: FileIO) -> bool:
    return str(log.name).endswith(".zstd")


def first_line(log: FileIO) -> bytes:
    line = b""
    for block in _blocks(log, _shared.decompressor, 1024):
        line += block
        if b"\n" in block:
            return line[: line.index(b"\n")]
        if len(line) > _CHUNK:
            break
    raise DamagedLog("the file has no header line")


def chunks(log: FileIO) -> Iterator[bytes]:
    """The log from its start, in runs of whole lines. An unfinished last line is left out, as DSH leaves it.

    Everything before a damaged frame is yielded before DamagedLog is raised.
    """
    held: list[bytes] = []
    size = 0
    damage = None
    try:
        for block in _blocks(log, zstandard.ZstdDecompressor(), _BLOCK):
            held.append(block)
            size += len(block)
            if size > MAX_LINE + _CHUNK:
                raise DamagedLog(f"a row is longer than {MAX_LINE >> 20} MiB")
            if size >= _CHUNK and (end := block.rfind(b"\n") + 1):
                held[-1] = block[:end]
                yield b"".join(held)
                held, size = [block[end:]], len(block) - end
    except DamagedLog as error:
        damage = error
    while held and b"\n" not in held[-1]:
        held.pop()
    if held:
        held[-1] = held[-1][: held[-1].rindex(b"\n") + 1]
        yield b"".join(held)
    if damage:
        raise damage


def _blocks(log: FileIO, decompressor: zstandard.ZstdDecompressor, size: int) -> Iterator[bytes]:
    log.seek(0)
    read: Callable[[int], bytes] = log.read
    if is_compressed(log):
        read = decompressor.stream_reader(log, read_size=size, read_across_frames=True, closefd=False).read1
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
    try:
        if zstandard.frame_content_size(frame) > _MAX_TAIL_FRAME:
            return None
        return _shared.decompressor.decompress(frame, max_output_size=_MAX_TAIL_FRAME, allow_extra_data=False)
    except zstandard.ZstdError:
        return None
