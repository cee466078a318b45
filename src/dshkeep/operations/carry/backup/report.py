"""What a run did, and how the backups stand."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct, field

from dshkeep.dsh.home import Home
from dshkeep.dsh.times import moment
from dshkeep.engine.backups import known_backups
from dshkeep.errors import Problem
from dshkeep.operations.carry.backup.folder import is_there


class Report(Struct):
    path: str
    sessions: int = 0
    """How many the backup holds now."""
    copied: int = 0
    bytes: int = 0
    unreached: list[Problem] = field(default_factory=list)
    remarks: list[Problem] = field(default_factory=list)


class BackupStatus(Struct):
    path: str
    reachable: bool
    sessions: int
    last_success: datetime | None
    failed: datetime | None
    """The time of the last attempt, if that failed."""


def statuses(home: Home, daily: str | None) -> list[tuple[BackupStatus, Problem | None]]:
    """Each with what stopped its last attempt."""
    return [
        (
            BackupStatus(
                each.path,
                is_there(each),
                each.sessions,
                moment(each.succeeded) if each.succeeded else None,
                moment(each.attempted) if each.failure else None,
            ),
            Problem(each.failure[0], **each.failure[1]) if each.failure else None,
        )
        for each in known_backups(home)
        if each.source or each.path == daily
    ]
