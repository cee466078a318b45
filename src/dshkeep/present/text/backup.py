"""A backup as text."""

from __future__ import annotations

from collections.abc import Iterable

from dshkeep.operations.carry.backup.report import BackupStatus
from dshkeep.present import words
from dshkeep.present.backup import BackupDocument
from dshkeep.present.language import _
from dshkeep.present.problems import Remark
from dshkeep.present.text.style import remark_lines, safe


def report_lines(done: BackupDocument) -> list[str]:
    said = (
        _("Copied {copied} ({size}). {path} holds {held}.") if done.copied else _("Nothing new. {path} holds {held}.")
    )
    counts = {"copied": words.sessions(done.copied), "held": words.sessions(done.sessions)}
    lead = said.format(path=safe(done.path), size=words.size(done.bytes), **counts)
    return [lead, *problem_lines(done.unreached, "unreached"), *problem_lines(done.remarks, "note")]


def problem_lines(remarks: Iterable[Remark], level: str) -> list[str]:
    return [line for remark in remarks for line in remark_lines(remark, level)]


def standing(backup: BackupStatus) -> str:
    success = backup.last_success
    facts = [_("last success {time}").format(time=words.local_time(success)) if success else _("no success yet")]
    facts += [_("failed {time}").format(time=words.local_time(backup.failed))] if backup.failed else []
    facts += [] if backup.reachable else [_("not found")]
    return f"{backup.path} ({'; '.join(facts)})"
