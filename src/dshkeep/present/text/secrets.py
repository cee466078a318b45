"""`secrets` as text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from dshkeep.operations.secrets.scan import Finding
from dshkeep.present.language import _, ngettext
from dshkeep.present.text.style import styled
from dshkeep.present.text.table import Column, short_ids, table

_MOST_PLACES = 5


def finding_lines(findings: Sequence[Finding]) -> list[str]:
    if not findings:
        return [_("No likely secrets were found.")]
    lines = [line for finding in findings for line in (*lines_of_finding(finding), "")]
    return [*lines, _("Erase one with `dshkeep erase --finding ID`, and rotate the key.")]


def lines_of_finding(finding: Finding) -> list[str]:
    kinds = {
        "log": _("log"),
        "cache": _("cache"),
        "store": _("store"),
        "spill": _("spilled output"),
        "scratch": _("scratch folder"),
        "trash": _("trash"),
        "upload": _("upload"),
        "foreign": _("other file"),
    }
    owners = defaultdict(list)
    for where in finding.where:
        owners[where.id or "", where.title or where.path or ""].append(kinds[where.kind])
    rows = [(*owner, ", ".join(names)) for owner, names in owners.items()]
    count = ngettext("{count} match", "{count} matches", finding.count)
    lines = [f"{styled(finding.id, 'cyan')}  {styled(finding.rule, 'bold')}  {finding.masked}  {count}"]
    lines += table([Column(style="dim", brief=short_ids), Column(elastic=True), Column()], rows[:_MOST_PLACES], "  ")
    if (rest := len(rows) - _MOST_PLACES) > 0:
        lines.append("  " + _("and {count} more, listed by --json").format(count=rest))
    return lines
