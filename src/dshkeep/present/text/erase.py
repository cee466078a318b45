"""An erase as text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from dshkeep.operations.erase.plan import USERS_OWN, Holder
from dshkeep.present.erase import ErasePlanDocument, EraseResultDocument
from dshkeep.present.language import _, ngettext, sentences
from dshkeep.present.problems import Remark
from dshkeep.present.text.style import remark_lines, safe, styled
from dshkeep.present.text.table import Column, table


def plan_lines(plan: ErasePlanDocument) -> list[str]:
    heading = ngettext("Erase {count} match, for good.", "Erase {count} matches, for good.", plan.matches)
    nothing = _("Nothing can be erased.") if plan.unreached else _("The string was not found.")
    lead = sentences(heading, _("This cannot be undone.")) if plan.places else nothing
    lines = [styled(lead, "bold")]
    own = _rows(hit for hit in plan.places if hit.kind in USERS_OWN)
    records = _rows(hit for hit in plan.places if hit.kind not in USERS_OWN)
    if own:
        lines += [_("These scratch files and uploads change:"), *own, *([_("And these records:")] if records else ())]
    lines += records
    if plan.contexts:
        lines.append(_("The string is an ordinary one. Check that it is the secret in each of these:"))
        lines += [f"  {safe(context)}" for context in plan.contexts]
    return [*lines, *_remarks(plan.unreached, "skipped")]


def totals_of(plan: ErasePlanDocument) -> str:
    matches = ngettext("{count} match", "{count} matches", plan.matches)
    files = ngettext("{count} file", "{count} files", len({hit.path for hit in plan.places}))
    return _("Erase {matches} in {files}.").format(matches=matches, files=files)


def result_lines(result: EraseResultDocument, plan: ErasePlanDocument) -> list[str]:
    """What the plan has named is not repeated."""
    lines = [ngettext("Erased {count} match.", "Erased {count} matches.", result.erased)]
    new = [each for each in result.unreached if each not in plan.unreached]
    if len(new) < len(result.unreached):
        lines.append(_("What was skipped above is not cleaned."))
    return [*lines, *_remarks(new, "unreached"), *_remarks(result.remarks, "note")]


def _rows(hits: Iterable[Holder]) -> list[str]:
    rows = [(str(hit.matches), hit.title or "", hit.path) for hit in hits]
    return table([Column(right=True), Column(elastic=True), Column(style="dim")], rows, "  ")


def _remarks(remarks: Iterable[Remark], level: str) -> Iterator[str]:
    for remark in remarks:
        yield from remark_lines(remark, level)
        yield from (f"  {styled(safe(path), 'dim')}" for path in remark.get("paths", ()))
