"""Copying one file into the staging folder, and judging whether it may replace what the backup holds."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import Literal

from msgspec import Struct

from dshkeep.dsh import attachments
from dshkeep.dsh.home import EDITABLE_FORMATS, log_format
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import read_header, read_json
from dshkeep.dsh.log.validation import validate
from dshkeep.engine.disk import Disk
from dshkeep.errors import cause_of
from dshkeep.operations.carry.backup import ledger

_BLOCK = 1 << 20
_BY_HASH = ("image", "upload", "upload-name")


class Job(Struct, gc=False):
    role: str
    source: str
    place: str
    held: str | None
    """The file that it would replace."""
    most: int = sys.maxsize
    """Of a log, how far it was read for its attachments. DSH may have appended more since."""


class Copied(Struct, array_like=True, gc=False):
    """Only what is `new`, `rewritten` or `damaged-too` is left in the staging folder."""

    verdict: Literal["new", "same", "rewritten", "damaged", "damaged-too", "gone", "unreadable"]
    stamps: tuple[int, int] = (0, 0)
    size: int = 0
    cause: str | None = None
    is_all: bool = True
    """If not, DSH has appended more, which is taken next time."""


class _Unreadable(Exception):
    """Unlike a failure to write, it concerns one file only."""


def copy(disk: Disk, staging: str, job: Job) -> Copied:
    original, staged = ledger.of_original(job.source), f"{staging}/{job.place}"
    try:
        source = FileIO(job.source)
    except OSError as error:
        # DSH sweeps spilled output and drops caches as it likes.
        is_gone = isinstance(error, FileNotFoundError) and job.role not in ("log", *_BY_HASH)
        return Copied("gone" if is_gone else "unreadable", cause=error.strerror)
    try:
        with source:
            status = os.fstat(source.fileno())
            is_program = job.role == "scratch" and status.st_mode & 0o100
            size = disk.pour(
                staging, job.place, _blocks(source, min(job.most, status.st_size)), 0o700 if is_program else 0o600
            )
    except (_Unreadable, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.EFBIG, errno.ENAMETOOLONG):
            raise
        disk.remove(Path(staged))
        return Copied("unreadable", cause=cause_of(error))
    copied = _judged(job, staged, job.held) if job.held else Copied("new")
    if is_dropped := copied.verdict in ("same", "damaged"):
        disk.remove(Path(staged))
    copied.stamps = original, ledger.of_copy(job.held if is_dropped and job.held else staged)
    copied.is_all = size == status.st_size
    copied.size = 0 if is_dropped else size
    return copied


def _blocks(source: FileIO, most: int) -> Iterator[bytes]:
    try:
        while most and (block := source.read(min(most, _BLOCK))):
            most -= len(block)
            yield block
    except OSError as error:
        raise _Unreadable(error.strerror) from None


def _judged(job: Job, staged: str, held: str) -> Copied:
    has_grown = _starts_with(staged, held)
    if has_grown and os.path.getsize(staged) == os.path.getsize(held):
        return Copied("same")
    if job.role in _BY_HASH and attachments.id_of_file(staged) != f"sha256:{job.place.split('/')[4]}":
        return Copied("damaged", cause="it does not match its hash")
    if job.role != "log":
        return Copied("new")
    if (cause := _damage(staged, may_be_torn=has_grown)) is None:
        return Copied("new" if has_grown else "rewritten")
    # A damaged copy gives way to a longer one, which holds all that it did.
    return Copied("damaged-too" if has_grown and _damage(held, may_be_torn=True) else "damaged", cause=cause)


def _starts_with(path: str, start: str) -> bool:
    """False also if `start` cannot be read."""
    with suppress(OSError), open(path, "rb") as longer, open(start, "rb") as shorter:
        while block := shorter.read(_BLOCK):
            if longer.read(len(block)) != block:
                return False
        return True
    return False


def _damage(path: str, *, may_be_torn: bool) -> str | None:
    """DSH loads a log whose last write is unfinished. One that was cut short looks the same, but has not grown."""
    try:
        with FileIO(path) as log:
            if log_format(os.path.basename(path)) in EDITABLE_FORMATS:
                validate(log)
            else:
                read_header(log)
                for chunk in frames.chunks(log):
                    for line in chunk[:-1].split(b"\n"):
                        read_json(line)
            return "it is cut short" if not may_be_torn and frames.ends_torn(log) else None
    except ValueError as error:
        return str(error)
