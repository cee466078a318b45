"""An erase as a document, and as text."""

from __future__ import annotations

from typing import Any

from dshkeep.errors import Problem
from dshkeep.operations.erase import Findings
from dshkeep.present.language import _, ngettext, sentences
from dshkeep.present.problems import describe
from dshkeep.present.text.style import remark_lines, styled
from dshkeep.present.text.table import Column, table


def plan_document(findings: Findings) -> dict[str, Any]:
    return {
        "matches": findings.matches,
        "places": findings.places,
        "unreached": list(map(describe, findings.unreached)),
    }


def result_document(erased: int, unreached: list[Problem]) -> dict[str, Any]:
    remarks = [describe(Problem("rotate-key"))] if erased or unreached else []
    return {"erased": erased, "unreached": list(map(describe, unreached)), "remarks": remarks}


def plan_lines(findings: Findings) -> list[str]:
    heading = ngettext("Erase {count} match, for good.", "Erase {count} matches, for good.", findings.matches)
    rows = [(str(hit.matches), hit.title or "", hit.path) for hit in findings.places]
    lead = sentences(heading, _("This cannot be undone.")) if rows else _("Nothing can be erased.")
    return [
        styled(lead, "bold"),
        *table([Column(right=True), Column(elastic=True), Column(style="dim")], rows, "  "),
        *(line for problem in findings.unreached for line in remark_lines(describe(problem), "skipped")),
    ]


def result_lines(result: dict[str, Any]) -> list[str]:
    remarks = [*((each, "unreached") for each in result["unreached"]), *((each, "note") for each in result["remarks"])]
    erased = ngettext("Erased {count} match.", "Erased {count} matches.", result["erased"])
    return [erased, *(line for remark, level in remarks for line in remark_lines(remark, level))]
