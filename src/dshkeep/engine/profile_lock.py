"""DSH's lock on a profile: `package.json.lock`, created exclusively, holding its owner's process id."""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from dshkeep.dsh.profile.manifest import MANIFEST
from dshkeep.engine.disk import Disk
from dshkeep.errors import Problem

PATIENCE_SECONDS = 10.0
_LOCK = f"{MANIFEST}.lock"
# An owner writes its id right after creating the file. One that has not by now was killed in between.
_UNSIGNED_SECONDS = 2


@contextmanager
def profile_locked(disk: Disk, folder: Path) -> Iterator[None]:
    lock = folder / _LOCK
    deadline = time.monotonic() + PATIENCE_SECONDS
    disk.make_folder(folder)
    while not _take(disk, lock):
        if time.monotonic() > deadline:
            raise Problem("profile-busy", profile=folder.name, path=str(lock))
        time.sleep(0.05)
    try:
        yield
    finally:
        disk.remove(lock)
        disk.sync()


def clear_abandoned_lock(disk: Disk, folder: Path) -> None:
    _clear_if_abandoned(disk, folder / _LOCK)


def _take(disk: Disk, lock: Path) -> bool:
    try:
        disk.create(lock, b"%d\n" % os.getpid())
    except FileExistsError:
        _clear_if_abandoned(disk, lock)
        return False
    return True


def _clear_if_abandoned(disk: Disk, lock: Path) -> None:
    if (record := _abandoned(lock)) is None:
        return
    # DSH makes the same claim, so that of two who find a dead owner, neither removes the other's new lock.
    claim = lock.with_name(f"{lock.name}.takeover-{hashlib.sha256(record).hexdigest()[:16]}")
    if _take(disk, claim):
        try:
            if _abandoned(lock) == record:
                disk.remove(lock)
        finally:
            disk.remove(claim)


def _abandoned(lock: Path) -> bytes | None:
    """What the lock holds, if its owner is gone."""
    try:
        record, age = lock.read_bytes(), time.time() - lock.stat().st_mtime
    except FileNotFoundError:
        return None
    if not re.fullmatch(rb"\d{1,9}\n", record):
        return record if age > _UNSIGNED_SECONDS and b"\n" not in record else None
    # We never wait for a lock that we hold, so our own id is that of an earlier process.
    return record if int(record) == os.getpid() or not psutil.pid_exists(int(record)) else None
