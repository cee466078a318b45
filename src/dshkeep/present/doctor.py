"""The doctor's report as a document."""

from __future__ import annotations

from msgspec import Struct

from dshkeep.operations.doctor.sessions import Report
from dshkeep.present.problems import Remark, describe


class ReportDocument(Struct):
    fixable: list[Remark]
    unfixable: list[Remark]
    notes: list[Remark]


def report_document(report: Report) -> ReportDocument:
    return ReportDocument(*(list(map(describe, each)) for each in (report.fixable, report.plan.skipped, report.notes)))
