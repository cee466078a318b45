"""`ls`, `show` and `du` as text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from dshkeep.engine.store import Store
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.common.survey import SessionInfo
from dshkeep.operations.common.workspaces import workspace_names
from dshkeep.operations.inventory.attached import AttachmentInfo
from dshkeep.operations.sessions.ls import Details
from dshkeep.present import words
from dshkeep.present.language import _, ngettext
from dshkeep.present.text.style import safe, styled
from dshkeep.present.text.table import Column, short_times, table
from dshkeep.present.text.tree import as_tree

if TYPE_CHECKING:  # `ls` starts sooner without it.
    from dshkeep.operations.sessions.du import Usage

_BAR_WIDTH = 20
_FREED_BY = {
    "trash": "dshkeep trash purge --all",
    "leftovers": "dshkeep rm --leftovers",
    "archived": "dshkeep rm --archived",
    "old-generations": "dshkeep gc --old-generations",
    "stale-caches": "dshkeep gc",
    "temp-files": "dshkeep gc",
    "unused-attachments": "dshkeep gc",
    "stale-resized": "dshkeep gc",
    "stale-spills": "dshkeep gc",
}


def session_lines(store: Store, sessions: Sequence[SessionInfo], tree: bool) -> list[str]:
    if not sessions:
        empty = _("There are no sessions in {path}.").format(path=store.home.sessions)
        return [_("No session matches.") if store.catalog.sessions else safe(empty)]
    rows = as_tree(sessions) if tree else (("", info) for info in sessions)
    total = f"{words.sessions(len(sessions))}, {words.size(sum(info.bytes for info in sessions))}"
    if shared := sum(bool(info.shared_bytes) for info in sessions):
        note = ngettext(
            "{total}, without the attachments that {count} of them shares",
            "{total}, without the attachments that {count} of them share",
            shared,
        )
        total = note.format(total=total)
    return [*_session_table(store, rows), styled(total, "dim")]


def _session_table(store: Store, rows: Iterable[tuple[str, SessionInfo]]) -> list[str]:
    rows = list(rows)
    short = Ids([*store.catalog.by_id, *(info.id for _, info in rows)]).shortened()
    folders = workspace_names({session.cwd for session in store.catalog.sessions if session.cwd})
    columns = [
        Column(_("ID"), style="cyan"),
        Column(_("TITLE"), elastic=True),
        Column(_("KIND"), minor=2),
        Column(_("PARENT"), style="dim", minor=3),
        Column(_("WORKSPACE"), elastic=True, minor=1),
        Column(_("SIZE"), right=True),
        Column(_("FILES"), right=True, minor=4),
        Column(_("LAST ACTIVE"), brief=short_times),
        Column(_("STATE"), style="yellow"),
    ]
    return table(
        columns,
        (
            (
                short[info.id],
                branch + words.title_of(info.label or info.title),
                words.name_of(info.kind),
                "" if branch or not info.parent else short.get(info.parent, info.parent.removeprefix("session-")[:8]),
                folders.get(info.workspace or "", ""),
                words.size(info.bytes),
                str(info.files),
                words.local_time(info.last_active),
                _state(info),
            )
            for branch, info in rows
        ),
    )


def _state(info: SessionInfo) -> str:
    flags = (
        "busy" if info.busy else info.live and "live",
        info.pinned and "pinned",
        info.archived and "archived",
        info.leftover,
        info.problem,
    )
    return ", ".join(words.name_of(flag) for flag in dict.fromkeys(flags) if flag)


def details_lines(store: Store, details: Details) -> list[str]:
    info = details.info
    facts = [
        (_("Id"), info.id),
        (_("Kind"), words.name_of(info.kind)),
        (_("Label"), info.label),
        (_("Parent"), info.parent),
        (_("Workspace"), info.workspace),
        (_("Created"), words.local_time(info.created)),
        (_("Last active"), words.local_time(info.last_active)),
        (_("Size"), words.size(info.bytes)),
        (_("Of which attachments"), words.size(info.attachment_bytes) if info.attachment_bytes else None),
        (_("Shared besides"), words.size(info.shared_bytes) if info.shared_bytes else None),
        (_("Files"), str(info.files)),
        (_("Log format"), None if info.format is None else f"v{info.format}"),
        (_("State"), _state(info)),
        (_("In the trash"), details.item),
        (_("Cause"), info.cause),
        (_("Schedules"), str(details.schedules or "")),
    ]
    paths = [(words.size(part.size), str(store.home.locate(part.path))) for part in details.parts]
    lines = [
        styled(safe(words.title_of(info.title)), "bold"),
        *table([Column(style="dim"), Column()], [(name, value) for name, value in facts if value], "  "),
        "",
        *table([Column(right=True), Column()], paths, "  "),
    ]
    if details.attachments:
        lines += ["", _("Images and uploads"), *_attachment_table(details.attachments, whose=False)]
    if relatives := [*details.subagents, *details.forks]:
        lines += ["", *_session_table(store, as_tree(relatives))]
    return lines


def _attachment_table(attachments: Iterable[AttachmentInfo], *, whose: bool) -> list[str]:
    def state(each: AttachmentInfo) -> str:
        if each.use == "shared":
            return ngettext("shared by {count} session", "shared by {count} sessions", each.sessions)
        uses = {"trashed": _("in the trash"), "unsent": _("in a draft"), "uncited": _("of no session")}
        return uses.get(each.use, "") if whose else ""

    rows = [
        (
            words.size(each.bytes),
            words.attachment_name(each.name, is_upload=each.kind == "upload"),
            _start_of(each.session) if whose and each.session else "",
            words.title_of(each.title) if whose and each.session else "",
            state(each),
        )
        for each in attachments
    ]
    columns = [Column(right=True), Column(elastic=True), Column(style="cyan"), Column(elastic=True)]
    return table([*columns, Column(style="yellow")], rows, "  ")


def _start_of(id: str) -> str:
    return id.removeprefix("session-")[:8]


def _largest_lines(usage: Usage) -> list[str]:
    lines = []
    if usage.attachments:
        shares = [(share.bytes, "", words.kind_of_data(share.kind)) for share in usage.attachments]
        lines += ["", _("Images and uploads"), *_bars(shares)]
        if usage.unreadable:
            doubt = ngettext(
                "{count} log cannot be read through, and may use any of them.",
                "{count} logs cannot be read through, and may use any of them.",
                usage.unreadable,
            )
            lines.append(styled(f"  {doubt}", "yellow"))
    if usage.largest_sessions:
        rows = [(words.size(it.bytes), _start_of(it.id), words.title_of(it.title)) for it in usage.largest_sessions]
        columns = [Column(right=True), Column(style="cyan"), Column(elastic=True)]
        lines += ["", _("Largest sessions"), *table(columns, rows, "  ")]
    if usage.largest_attachments:
        lines += ["", _("Largest attachments"), *_attachment_table(usage.largest_attachments, whose=True)]
    return lines


def usage_lines(usage: Usage) -> list[str]:
    lines = [styled(safe(f"{usage.home}: {words.size(usage.bytes)}, {words.sessions(usage.sessions)}"), "bold")]
    if usage.workspaces:
        by_workspace = [(w.bytes, words.sessions(w.sessions), w.workspace or _("(none)")) for w in usage.workspaces]
        lines += ["", _("By workspace"), *_bars(by_workspace)]
    if usage.kinds:
        lines += [
            "",
            _("By kind of data"),
            *_bars([(share.bytes, "", words.kind_of_data(share.kind)) for share in usage.kinds]),
        ]
    lines += _largest_lines(usage)
    rows = [
        (words.size(group.bytes), f"{words.kind_of_data(group.kind)} ({group.count:,})", _FREED_BY.get(group.kind, ""))
        for group in usage.freeable
    ]
    lines += ["", _("Could be freed") if rows else _("There is nothing to free without deleting a session.")]
    return [*lines, *table([Column(right=True), Column(), Column(style="dim")], rows, "  ")]


def _bars(shares: Sequence[tuple[int, str, str]]) -> list[str]:
    total = sum(size for size, _, _ in shares) or 1
    rows = [
        (words.size(size), ("█" * round(_BAR_WIDTH * size / total)).ljust(_BAR_WIDTH, "░"), count, name)
        for size, count, name in shares
    ]
    return table(
        [Column(right=True), Column(style="cyan", minor=1), Column(right=True), Column(elastic=True)], rows, "  "
    )
