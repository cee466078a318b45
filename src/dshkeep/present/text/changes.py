"""Plans and their results as text, whichever verb asked."""

from __future__ import annotations

from collections.abc import Sequence

from dshkeep.present import words
from dshkeep.present.documents import CopyDocument, ItemDocument, PlanDocument, ResultDocument
from dshkeep.present.language import _, ngettext, sentences
from dshkeep.present.problems import Remark
from dshkeep.present.text.style import remark_lines, safe, styled
from dshkeep.present.text.table import Column, table
from dshkeep.present.text.tree import as_tree

_MOST_ITEMS_WITH_PATHS = 20
_NOT_GONE = ("still-there", "unfinished", "purge-unrecorded")


def amount_of(items: Sequence[ItemDocument], *, each_item: bool = False) -> str:
    sessions = [item for item in items if item.content == "session"]
    kinds = [item.kind for item in (sessions if each_item else {item.id: item for item in sessions}.values())]
    what = (
        words.family(kinds)
        if kinds and not (each_item and len(kinds) < len(items))
        else ngettext("{count} item", "{count} items", len(items))
    )
    return f"{what}, {words.size(sum(item.bytes for item in items))}"


def state_of(item: ItemDocument) -> str:
    flags = (item.pinned and "pinned", item.archived and "archived")
    states = [*filter(None, [item.what]), *(words.name_of(flag) for flag in flags if flag)]
    return ", ".join([*states, words.schedules(item.schedules)] if item.schedules else states)


def remarks_lines(remarks: Sequence[Remark], level: str) -> list[str]:
    """A hint that several share is given once, after the last of them."""
    last_with_hint = {remark["hint"]: remark for remark in remarks}
    return [
        line
        for remark in remarks
        for line in remark_lines(remark if last_with_hint[remark["hint"]] is remark else remark | {"hint": None}, level)
    ]


def plan_lines(plan: PlanDocument, *, every_path: bool) -> list[str]:
    lines = [_("Nothing to do.")]
    if plan.items:
        headings = {
            "trash": _("Move to the trash: {amount}"),
            "restore": _("Restore: {amount}"),
            "purge": _("Delete for good: {amount}"),
        }
        heading = safe(plan.words.lead) if plan.words else headings[plan.action].format(amount=amount_of(plan.items))
        if plan.undoes:
            heading = _("Undo {operation}. {heading}").format(operation=plan.undoes, heading=heading)
        is_summed_up = plan.categories and not every_path
        lines = [styled(heading, "bold"), *([] if is_summed_up else _item_lines(plan.items, every_path))]
    lines += _category_lines(plan)
    for remarks, level in (
        (plan.stops, "note"),
        (plan.spared, "kept"),
        (plan.skipped, "skipped"),
        (plan.remarks, "note"),
    ):
        lines += remarks_lines(remarks, level)
    lines = [*remarks_lines(plan.warnings, "warning"), *lines]
    return [*lines, *_copy_lines(plan.copies, _("These sessions repeat some of the text, and stay:"))]


def _category_lines(plan: PlanDocument) -> list[str]:
    rows = [
        (
            words.size(each.bytes),
            f"{each.name} ({each.count:,})",
            "" if each.chosen else _("only with {option}").format(option=f"--{each.kind}"),
        )
        for each in plan.categories
    ]
    return list(table([Column(right=True), Column(), Column(style="yellow")], rows, "  ")) if rows else []


def _item_lines(items: Sequence[ItemDocument], every_path: bool) -> list[str]:
    tree = list(as_tree(items))
    columns = [Column(style="cyan"), Column(elastic=True), Column(), Column(right=True), Column(style="yellow")]
    rows = [
        (
            item.id,
            branch + words.title_of(item.label or item.title),
            words.name_of(item.kind),
            words.size(item.bytes),
            state_of(item),
        )
        for branch, item in tree
    ]
    if len(items) > _MOST_ITEMS_WITH_PATHS and not every_path:
        return [*table(columns, rows, "  "), styled(_("--dry-run lists every path."), "dim")]
    lines = []
    for row, (_branch, item) in zip(table(columns, rows, "  "), tree, strict=True):
        lines.append(row)
        for path in item.paths:
            shown = _("part of {path}").format(path=path.path) if path.role in ("legacy", "rows") else path.path
            lines.append(
                styled(f"    {words.size(path.bytes) if path.role != 'placed' else '→':>10}  {safe(shown)}", "dim")
            )
    return lines


def _copy_lines(copies: Sequence[CopyDocument], heading: str) -> list[str]:
    rows = [
        (copy.id, words.title_of(copy.title), words.name_of(copy.relation), _("in the trash") if copy.trashed else "")
        for copy in copies
    ]
    return (
        [heading, *table([Column(style="cyan"), Column(elastic=True), Column(), Column()], rows, "  ")] if rows else []
    )


def result_lines(result: ResultDocument) -> list[str]:
    plan = result.plan
    reports = {
        "trash": _("Moved to the trash: {amount}. To take it back: dshkeep undo {operation}"),
        "restore": _("Restored: {amount}."),
        "purge": _("Deleted for good: {amount}."),
    }
    report = reports[plan.action].format(amount=amount_of(plan.items), operation=result.operation)
    if plan.words:
        way_back = _("To take it back: dshkeep undo {operation}").format(operation=result.operation)
        report = safe(sentences(plan.words.done, way_back) if plan.action == "trash" else plan.words.done)
    lines = [styled(_("Partly done."), "yellow") if result.unreached else styled(report, "green")]
    if result.unreached and plan.action == "purge" and not any(each["code"] in _NOT_GONE for each in result.unreached):
        lines = [styled(sentences(report, _("But not everything is gone.")), "yellow")]
    if plan.skipped:
        lines.append(ngettext("{count} was skipped; see above.", "{count} were skipped; see above.", len(plan.skipped)))
    lines += _copy_lines(result.copies, _("Some of the text lives on in:"))
    return [*lines, *remarks_lines(result.pending, "note"), *remarks_lines(result.unreached, "unreached")]
