"""The doctor's report as text."""

from __future__ import annotations

from dshkeep.present.doctor import ReportDocument
from dshkeep.present.language import _
from dshkeep.present.text.style import safe, styled


def report_lines(report: ReportDocument) -> list[str]:
    is_unsure = any(note.get("by_name") for note in report.notes)
    verdict = _("No certain damage found.") if is_unsure else styled(_("No damage found."), "green")
    lines = [] if report.fixable or report.unfixable else [verdict]
    for heading, remarks in (
        (_("Damage that dshkeep doctor --fix mends:"), report.fixable),
        (_("Damage that is left alone:"), report.unfixable),
        (_("Notes:"), report.notes),
    ):
        lines += [styled(heading, "bold")] if remarks else []
        for remark in remarks:
            lines.append(f"- {safe(remark['message'])}")
            lines += [styled(f"  {safe(remark['hint'])}", "dim")] if remark["hint"] else []
    return lines
