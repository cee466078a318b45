"""The attachments that a log cites, and their names. A log that has only grown is read from where it was left."""

from __future__ import annotations

import json
import os
import re
import zlib
from contextlib import suppress
from io import FileIO

from msgspec import Struct

from dshkeep import quickbytes
from dshkeep.dsh.home import well_formed
from dshkeep.dsh.log import frames

# An image's block has its type and measures between the id and the name.
_CITATION = re.compile(
    rb'sha256:([0-9a-f]{64})(?:"(?:, ?"(?!name")\w+": ?(?:\d+|"[^"\\]*"))*, ?"name": ?("(?:[^"\\\n]|\\.)*"))?'
)
# A spilled result gives the model an image by its path.
IN_RESULT = rb"(?:sha256:|objects[\\/]+[0-9a-f]{2}[\\/]+)([0-9a-f]{64})"
_TAIL = 4096

Names = dict[str, str]
"""By an attachment's SHA-256, the first name that it is given, or an empty one."""


class Cited(Struct, array_like=True, gc=False, omit_defaults=True):
    inode: int
    size: int
    """How far the file was read."""
    tail: int
    """A checksum of the last bytes before that."""
    names: Names | None = None
    whole: bool = True
    """If not, the file is damaged, and may cite more."""

    def take(self, chunk: bytes) -> None:
        at = 0
        while (at := quickbytes.find(chunk, b"sha256:", at)) >= 0:
            if found := _CITATION.match(chunk, at):
                self.names = self.names or {}
                if not self.names.get(digest := found[1].decode()):
                    self.names[digest] = _name(found[2])
            at += 1


def _name(quoted: bytes | None) -> str:
    with suppress(ValueError):
        return well_formed(json.loads(quoted)) if quoted else ""
    return ""


def _tail(log: FileIO, end: int) -> bytes:
    log.seek(start := max(0, end - _TAIL))
    return log.read(end - start)


def nothing_yet(log: FileIO, status: os.stat_result) -> Cited:
    """For a caller that goes on to give it the whole log."""
    return Cited(status.st_ino, status.st_size, zlib.crc32(_tail(log, status.st_size)))


def _has_only_grown(log: FileIO, earlier: Cited, now: Cited) -> bool:
    if not earlier.whole or earlier.inode != now.inode or earlier.size >= now.size:
        return False
    tail = _tail(log, earlier.size)
    # The earlier reading may have ended in the middle of a write.
    is_at_a_seam = log.read(4) == frames.MAGIC if frames.is_compressed(log) else tail.endswith(b"\n")
    return is_at_a_seam and zlib.crc32(tail) == earlier.tail


def read_cited(path: str, earlier: Cited | None = None) -> Cited | None:
    """None if the file cannot be read now."""
    try:
        with FileIO(path) as log:
            cited, start = nothing_yet(log, os.fstat(log.fileno())), 0
            if earlier and _has_only_grown(log, earlier, cited):
                cited.names, start = earlier.names and dict(earlier.names), earlier.size
            try:
                for chunk in frames.chunks(log, frames.Span(start, cited.size, True)):
                    cited.take(chunk)
            except ValueError:
                cited.whole = False
            return cited
    except OSError:
        return None


def read_result(path: str) -> Cited | None:
    """The same for a spilled tool result."""
    with suppress(OSError), FileIO(path) as file:
        return Cited(0, 0, 0, {digest.decode(): "" for digest in re.findall(IN_RESULT, file.readall())} or None)
    return None
