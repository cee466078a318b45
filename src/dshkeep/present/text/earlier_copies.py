"""Changes to a backup as text. Its trash holds earlier copies, and a bare `dshkeep undo` would act on the home."""

from __future__ import annotations

from msgspec import structs

from dshkeep.present import words
from dshkeep.present.documents import PlanDocument, ResultDocument
from dshkeep.present.language import _
from dshkeep.present.text.changes import plan_lines, remarks_lines
from dshkeep.present.text.style import safe, styled


def cleaning_lines(plan: PlanDocument, *, every_item: bool, every_path: bool) -> list[str]:
    items = [structs.replace(each, what=_("earlier copy")) if each.item else each for each in plan.items]
    return plan_lines(structs.replace(plan, items=items), every_item=every_item, every_path=every_path)


def swap_lines(plan: PlanDocument) -> list[str]:
    lead = _('In the backup, swap "{title}" with its earlier copy {item}')
    lines = [
        styled(lead.format(title=words.title_of(each.label or each.title), item=each.item), "bold")
        for each in plan.items
        if each.item
    ]
    return [*(lines or [_("Nothing to do.")]), *remarks_lines(plan.skipped, "skipped")]


def swapped_lines(folder: str, result: ResultDocument, shown: PlanDocument) -> list[str]:
    """`folder` is the backup's, as a shell needs it."""
    if result.unreached:
        return [styled(_("Partly done."), "yellow"), *remarks_lines(result.unreached, "unreached")]
    fetch = _("Fetch it before the next backup swaps it out again: dshkeep import {argument} {id}")
    return [
        styled(_("The earlier copy is now the backup's present one."), "green"),
        safe(fetch.format(argument=folder, id=shown.items[0].id)),
    ]
