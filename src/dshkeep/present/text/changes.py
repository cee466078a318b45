"""Plans and their results as text, whichever verb asked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from dshkeep.present import words
from dshkeep.present.documents import CopyDocument, ItemDocument, PlanDocument, ResultDocument
from dshkeep.present.language import N_, _, ngettext, sentences
from dshkeep.present.problems import Remark
from dshkeep.present.text.style import remark_lines, safe, styled
from dshkeep.present.text.table import Column, short_ids, table
from dshkeep.present.text.tree import as_tree

MOST_ITEMS = 20
"""A plan with more is summarised."""
_IN_A_SUMMARY, _MOST_ALIKE = 10, 5
_PROJECT_STAYS = {
    "mv": N_("Files in the project stay as they are: only the sessions move."),
    "turn-rm": N_("Files in the project stay as they are: what was done to them is not undone."),
}
_WORTH_FREEING = 1 << 20
_ID = Column(style="cyan", brief=short_ids)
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


def _heading(plan: PlanDocument) -> str:
    headings = {
        "trash": _("Move to the trash: {amount}"),
        "restore": _("Restore: {amount}"),
        "purge": _("Delete for good: {amount}"),
    }
    heading = safe(plan.words.lead) if plan.words else headings[plan.action].format(amount=amount_of(plan.items))
    if plan.undoes:
        return _("Undo {operation}. {heading}").format(operation=plan.undoes, heading=heading)
    return heading


def totals_of(plan: PlanDocument) -> str:
    """The plan in one line, to stand above the question."""
    more = [words.size(plan.bytes)] if plan.bytes and words.size(plan.bytes) not in _heading(plan) else []
    if pinned := sum(item.pinned for item in plan.items):
        more.append(_("{count} pinned").format(count=pinned))
    if plan.skipped:
        more.append(_("{count} skipped").format(count=len(plan.skipped)))
    if plan.warnings:
        more.append(ngettext("{count} warning above", "{count} warnings above", len(plan.warnings)))
    return f"{_heading(plan)} ({', '.join(more)})" if more else _heading(plan)


def plan_lines(plan: PlanDocument, *, every_item: bool, every_path: bool, offers_more: bool = True) -> list[str]:
    """`offers_more` is for a reader who can pass --verbose."""
    whole = every_item or every_path
    lines = [styled(_heading(plan), "bold") if plan.items else _("Nothing to do.")]
    if every_path or not plan.categories:
        listed = plan.items if whole or len(plan.items) <= MOST_ITEMS else _weightiest(plan)
        lines += _item_lines(listed, lambda item: every_path or _changes_the_project(plan, item))
        if rest := len(plan.items) - len(listed):
            size = words.size(sum(item.bytes for item in plan.items) - sum(item.bytes for item in listed))
            lines.append("  " + _("and {count} more, {size}").format(count=f"{rest:,}", size=size))
    lines += _category_lines(plan)
    if plan.items and offers_more and not every_path:
        lines.append(styled(_("--verbose lists everything, with its paths."), "dim"))
    if plan.items and plan.verb in _PROJECT_STAYS:
        lines.append(_(_PROJECT_STAYS[plan.verb]))
    for remarks, level in (
        (plan.stops, "note"),
        (plan.spared, "kept"),
        (plan.skipped, "skipped"),
        (plan.remarks, "note"),
    ):
        lines += remarks_lines(remarks, level) if whole else _few_of_each(remarks, level)
    lines = [*remarks_lines(plan.warnings, "warning"), *lines]
    return [*lines, *_copy_lines(plan.copies, _("These sessions repeat some of the text, and stay:"))]


def _changes_the_project(plan: PlanDocument, item: ItemDocument) -> bool:
    """The user's own files are always named in full."""
    return plan.action != "purge" and item.content in ("placed", "source-file")


def _weightiest(plan: PlanDocument) -> list[ItemDocument]:
    """Those that would be missed most, then the largest."""
    ranked = sorted(plan.items, key=lambda item: (item.pinned, bool(item.schedules), item.bytes), reverse=True)
    return [item for place, item in enumerate(ranked) if place < _IN_A_SUMMARY or _changes_the_project(plan, item)]


def _few_of_each(remarks: Sequence[Remark], level: str) -> list[str]:
    by_code = defaultdict(list)
    for remark in remarks:
        by_code[remark["code"]].append(remark)
    if all(len(alike) <= _MOST_ALIKE for alike in by_code.values()):
        return remarks_lines(remarks, level)
    lines = []
    for alike in by_code.values():
        lines += remarks_lines(alike[:_MOST_ALIKE], level)
        if (rest := len(alike) - _MOST_ALIKE) > 0:
            lines.append("  " + _("and {count} more like these, listed by --verbose").format(count=f"{rest:,}"))
    return lines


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


def _item_lines(items: Sequence[ItemDocument], with_paths: Callable[[ItemDocument], bool]) -> list[str]:
    # An attachment follows the sessions, and its session's id says whose it is.
    ids = {item.id for item in items}
    attached = sorted((item for item in items if item.session in ids), key=lambda item: -item.bytes)
    tree = [*as_tree([item for item in items if item.session not in ids]), *(("", item) for item in attached)]
    columns = [_ID, Column(elastic=True), Column(minor=1), Column(right=True), Column(style="yellow")]
    rows = [
        (
            (item.session or "") if item.id.startswith("sha256:") else item.id,
            branch + words.title_of(item.label or item.title),
            words.name_of(item.kind),
            "" if item.content == "mark" else words.size(item.bytes),
            "" if item.session in ids else state_of(item),
        )
        for branch, item in tree
    ]
    lines = []
    for row, (_branch, item) in zip(table(columns, rows, "  "), tree, strict=True):
        lines.append(row)
        if not with_paths(item):
            continue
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
    return [heading, *table([_ID, Column(elastic=True), Column(), Column()], rows, "  ")] if rows else []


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
    if plan.action == "trash" and plan.bytes >= _WORTH_FREEING and all(item.is_deletion for item in plan.items):
        purge = _("The trash still takes that space. To free it: dshkeep trash purge {operation}")
        lines.append(purge.format(operation=result.operation))
    if plan.skipped:
        lines.append(ngettext("{count} was skipped; see above.", "{count} were skipped; see above.", len(plan.skipped)))
    lines += _copy_lines(result.copies, _("Some of the text lives on in:"))
    return [*lines, *remarks_lines(result.pending, "note"), *remarks_lines(result.unreached, "unreached")]
