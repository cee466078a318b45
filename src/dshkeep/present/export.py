"""An export as a document, for `--json` and the page."""

from __future__ import annotations

from msgspec import Struct

from dshkeep.operations.carry.export import Exported, ExportedScratch, ExportedSession
from dshkeep.operations.secrets.scan import Finding
from dshkeep.present.problems import Remark, describe


class ExportDocument(Struct):
    """`Exported`, with its problems in words."""

    path: str | None
    bytes: int
    sessions: list[ExportedSession]
    scratch: list[ExportedScratch]
    secrets: list[Finding]
    redacted: int
    incomplete: list[Remark]
    uncleaned: list[Remark]
    remarks: list[Remark]


def export_document(done: Exported) -> ExportDocument:
    worded = (list(map(describe, each)) for each in (done.incomplete, done.uncleaned, done.remarks))
    return ExportDocument(done.path, done.bytes, done.sessions, done.scratch, done.secrets, done.redacted, *worded)
