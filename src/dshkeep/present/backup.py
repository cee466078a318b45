"""Backups as documents."""

from __future__ import annotations

from msgspec import Struct, structs

from dshkeep.dsh.home import Home
from dshkeep.operations.carry.backup.folder import find_known
from dshkeep.operations.carry.backup.report import BackupStatus, Report, statuses
from dshkeep.present.problems import Remark, describe


class BackupDocument(Struct):
    path: str
    sessions: int
    copied: int
    bytes: int
    unreached: list[Remark]
    remarks: list[Remark]


class BackupRow(BackupStatus):
    failure: Remark | None
    daily: bool


def backup_document(report: Report) -> BackupDocument:
    unreached, remarks = (list(map(describe, each)) for each in (report.unreached, report.remarks))
    return BackupDocument(report.path, report.sessions, report.copied, report.bytes, unreached, remarks)


def backup_rows(home: Home, daily: str) -> list[BackupRow]:
    """A folder that never became a backup is listed only while it is the `daily` one."""
    path = find_known(home, daily.strip()).path if daily.strip() else None
    return [
        BackupRow(**structs.asdict(each), failure=describe(why) if why else None, daily=each.path == path)
        for each, why in statuses(home, path)
    ]
