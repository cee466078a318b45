"""What `ls` learned about each session folder, kept so that the next run reads only what changed."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.dsh.session import Session
from dshkeep.engine.disk import Disk, staged_name
from dshkeep.engine.records import Record, read_record
from dshkeep.errors import Problem

# Raise it when `Session`, or how one is read, changes.
_READER = 2


class _Index(Record):
    reader: int
    sessions: list[Session]


_read = jsonio.Reader(_Index)


def _path(home: Home) -> Path:
    return home.state / "index.json"


def load(home: Home) -> dict[str, Session]:
    with suppress(Problem):  # It is only a cache.
        if (index := read_record(_path(home), _read)) and index.reader == _READER:
            return {session.folder: session for session in index.sessions}
    return {}


def save(home: Home, disk: Disk, sessions: Iterable[Session]) -> None:
    disk.write(_path(home), jsonio.encode(_Index(_READER, list(sessions))))


def discard(home: Home, disk: Disk) -> None:
    """The index holds titles, so whatever removes text for good removes it too."""
    disk.remove(_path(home))
    disk.remove(staged_name(_path(home)))
