"""What `ls` learned about each session folder, kept so that the next run reads only what changed.

It only serves listings and sizes. Whatever destroys an attachment reads the logs themselves.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.dsh.log.cited import Cited
from dshkeep.dsh.session import Session
from dshkeep.dsh.stamps import Stamp
from dshkeep.engine.disk import Disk, staged_name
from dshkeep.engine.records import FORMAT, Record

# Raise it when `Session`, or how one is read, changes.
_READER = 4
LEDGER = "ledger.json"
"""In a backup, its list of the files that were copied."""

Others = dict[str, tuple[Stamp, Cited]]
"""By path, what the other files cite: older logs, spilled results, and what is in the trash."""
CacheSizes = tuple[Stamp, dict[str, int]]
"""The stamp of DSH's folder of caches, and the size of each file in it."""


class _Index(Record):
    reader: int
    sessions: list[Session]
    others: Others
    caches: CacheSizes


_read = jsonio.Reader(_Index)


def _path(home: Home) -> Path:
    return home.state / "index.json"


def load(home: Home) -> tuple[dict[str, Session], Others, CacheSizes]:
    with suppress(OSError, ValueError):  # It is only a cache.
        index = _read(_path(home).read_bytes())
        if (index.format, index.reader) == (FORMAT, _READER):
            return {session.folder: session for session in index.sessions}, index.others, index.caches
    return {}, {}, (None, {})


def save(home: Home, disk: Disk, sessions: Iterable[Session], others: Others, caches: CacheSizes) -> None:
    disk.write(_path(home), jsonio.encode(_Index(_READER, list(sessions), others, caches)))


def discard(home: Home, disk: Disk) -> None:
    """The index holds titles and file names, so whatever removes text for good removes it too."""
    disk.remove(_path(home))
    disk.remove(staged_name(_path(home)))
    disk.remove(home.state / LEDGER)
