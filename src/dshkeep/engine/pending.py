"""Edits that must wait, because a running DSH would overwrite them from memory or is using the log."""

from __future__ import annotations

from pathlib import Path

from msgspec import field

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.stores import Marks
from dshkeep.engine.disk import Disk
from dshkeep.engine.records import Record, read_record


class Pending(Record):
    marks: dict[str, dict[str, Marks | None]] = field(default_factory=dict)
    """By storages root and session: marks to put back, or None to drop them all. The newest wish wins."""
    listings: dict[str, dict[str, Json | None]] = field(default_factory=dict)
    """By parent and subagent: the catalog entry to put back, or None to take it out."""
    caches: list[str] = field(default_factory=list)
    """Sessions whose cache must be scrubbed of deleted turns once more."""


_read = jsonio.Reader(Pending)


def path(home: Home) -> Path:
    return home.state / "pending.json"


def load(home: Home) -> Pending:
    return read_record(path(home), _read) or Pending()


def save(home: Home, disk: Disk, pending: Pending) -> None:
    pending.marks = {root: wishes for root, wishes in pending.marks.items() if wishes}
    if pending == load(home):
        return
    disk.sync()  # An edit is durable before the note to make it goes.
    if pending == Pending():
        disk.remove(path(home))
    else:
        disk.write(path(home), jsonio.encode(pending))
