"""What was copied last time, so that a run reads only what changed. Without it, a run compares every file."""

from __future__ import annotations

import os
from contextlib import suppress

from msgspec import Struct

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.dsh.session import Session
from dshkeep.engine.index import LEDGER
from dshkeep.engine.records import Record


class Entry(Struct, array_like=True, gc=False):
    stamp: int
    """Of the session at home. 0 if it is to be looked at again."""
    files: dict[str, tuple[int, int]]
    """By the place where it is stored, the stamps of the original and of the copy."""


class Ledger(Record):
    sessions: dict[str, Entry]
    stores: tuple[int, ...] = ()


_read = jsonio.Reader(Ledger)


def load(backup: Home) -> Ledger:
    with suppress(OSError, ValueError):
        return _read((backup.state / LEDGER).read_bytes())
    return Ledger({})


def of_original(path: str) -> int:
    """0 if it is not there."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return 0
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def of_copy(path: str) -> int:
    """It survives a rename."""
    try:
        status = os.lstat(path)
    except OSError:
        return 0
    return hash((status.st_size, status.st_mtime_ns))


def of_session(session: Session, caches: str) -> int:
    return session.stamp and hash((session.stamp, of_original(f"{caches}/{session.id}.json")))


def is_current(entry: Entry | None, stamp: int, root: str) -> bool:
    if entry is None or not stamp or entry.stamp != stamp:
        return False
    return all(of_copy(f"{root}/{place}") == stamps[1] for place, stamps in entry.files.items())
