"""`trash ls`, `history` and `give-up` as text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from dshkeep.operations.common.ids import Ids
from dshkeep.operations.trash.undo import HistoryEntry
from dshkeep.present import words
from dshkeep.present.documents import ItemDocument
from dshkeep.present.language import _
from dshkeep.present.text.changes import amount_of, remarks_lines, state_of
from dshkeep.present.text.style import styled
from dshkeep.present.text.table import Column, short_ids, short_times, table
from dshkeep.present.text.tree import as_tree
from dshkeep.present.trash import GivingUpDocument


def trash_lines(items: Sequence[ItemDocument]) -> list[str]:
    if not items:
        return [_("The trash is empty.")]
    # Sessions that were only archived or pinned must not look deleted.
    if others := [item for item in items if item.content != "mark"]:
        return _trash_table(others) + _marks_line(len(items) - len(others))
    return _marks_line(len(items))


def _marks_line(count: int) -> list[str]:
    said = _("The trash keeps the way to undo changes of pins and archive marks ({count}). See `dshkeep history`.")
    return [styled(said.format(count=count), "dim")] if count else []


def _trash_table(items: Sequence[ItemDocument]) -> list[str]:
    short = Ids(item.id for item in items).shortened()
    columns = [
        Column(_("ID"), style="cyan"),
        Column(_("TITLE"), elastic=True),
        Column(_("KIND"), minor=2),
        Column(_("SIZE"), right=True),
        Column(_("DELETED"), minor=1, brief=short_times),
        Column(_("ITEM"), style="dim"),
        Column(_("STATE"), style="yellow"),
    ]
    rows = [
        (
            (item.item or "") if item.id.startswith("sha256:") else short[item.id],
            branch + words.title_of(item.label or item.title),
            words.name_of(item.kind),
            words.size(item.bytes),
            words.local_time(item.deleted) if item.deleted else "",
            item.item or "",
            state_of(item),
        )
        for _operation, taken in groupby(items, lambda item: item.operation)
        for branch, item in as_tree(list(taken))
    ]
    return [*table(columns, rows), styled(amount_of(items, each_item=True), "dim")]


def history_lines(entries: Sequence[HistoryEntry]) -> list[str]:
    columns = [
        Column(_("OP"), style="cyan"),
        Column(_("WHEN"), brief=short_times),
        Column(_("COMMAND")),
        Column(_("SESSIONS"), right=True, minor=1),
        Column(_("SIZE"), right=True, minor=2),
        Column(_("STATE"), style="yellow"),
        Column(_("FIRST SESSION"), elastic=True, brief=short_ids),
    ]
    rows = [
        (
            entry.id,
            words.local_time(entry.time),
            f"{entry.verb} {entry.undoes or ''}".strip(),
            str(len(entry.sessions)),
            words.size(entry.bytes),
            words.name_of(entry.state),
            entry.title or next(iter(entry.sessions), ""),
        )
        for entry in entries
    ]
    lines = table(columns, rows) if rows else [_("Nothing has been done yet.")]
    if any(entry.reason for entry in entries):
        lines.append(styled(_("`dshkeep undo OP --dry-run` says what blocks an operation."), "dim"))
    return lines


def giving_up_lines(plan: GivingUpDocument) -> list[str]:
    staying = trash_lines(plan.items) if plan.items else []
    return [styled(plan.lead, "bold"), *staying, *remarks_lines(plan.remarks, "note")]
