"""Sizes, times and the names of things, in the user's language."""

from __future__ import annotations

from collections.abc import Collection
from datetime import datetime

from dshkeep.present.language import N_, _, ngettext

_NAMES = {
    # Kinds of session
    "session": N_("session"),
    "fork": N_("fork"),
    "subagent": N_("subagent"),
    "teammate": N_("teammate"),
    # States
    "pinned": N_("pinned"),
    "archived": N_("archived"),
    "live": N_("live"),
    "busy": N_("busy"),
    "orphan": N_("orphan"),
    "no-log": N_("no log"),
    "unreadable": N_("unreadable"),
    "damaged": N_("damaged"),
    "misplaced": N_("misplaced"),
    "newer-format": N_("newer format"),
    "sqlite": N_("in SQLite"),
    "data": N_("data"),
    # Relations
    "parent": N_("parent"),
    "source": N_("source"),
    "reference": N_("mentions it"),
    "shared": N_("shares a file"),
    "text": N_("same text"),
    "written": N_("in its scratch folder"),
    # Operations
    "undoable": N_("undoable"),
    "undone": N_("undone"),
    "permanent": N_("permanent"),
    "final": N_("done"),
    "blocked": N_("blocked"),
    "unfinished": N_("unfinished"),
    "given-up": N_("given up"),
}
_ENDINGS = {
    "error": N_("The turn failed"),
    "aborted": N_("The turn was stopped"),
    "interrupted": N_("The turn was interrupted"),
    "max-tokens": N_("The reply reached its length limit"),
}
_DATA = {
    "logs": N_("Session logs"),
    "caches": N_("Caches"),
    "attachments": N_("Images and uploads"),
    "own-attachments": N_("Of one session, and part of its size"),
    "shared-attachments": N_("Shared by several sessions"),
    "trashed-attachments": N_("Used only by what is in the trash"),
    "unsent-attachments": N_("In drafts that have not been sent"),
    "uncited-attachments": N_("Of no session"),
    "spills": N_("Spilled tool output"),
    "scratch": N_("Scratch folders"),
    "trash": N_("Trash"),
    "profiles": N_("Profiles and plugins"),
    "other": N_("Other"),
    "leftovers": N_("Leftovers that DSH does not show"),
    "archived": N_("Archived sessions and their subagents"),
    "old-generations": N_("Logs that a newer format has replaced"),
    "stale-caches": N_("Caches and list entries of sessions that are gone"),
    "unused-attachments": N_("Images and uploads that nothing cites"),
    "stale-resized": N_("Resized copies of images that are gone"),
    "lock-only": N_("Folders with only a lock file"),
    "temp-files": N_("Temp files left by crashes"),
    "stale-spills": N_("Spilled output of deleted sessions"),
    "orphans": N_("Subagents whose parent is gone"),
}


def kind_of_data(code: str) -> str:
    return _(_DATA[code])


def name_of(code: str) -> str:
    return _(_NAMES[code])


def ending(kind: str) -> str:
    """How a turn ended, if not well. A newer DSH may have other kinds."""
    return _(_ENDINGS[kind]) if kind in _ENDINGS else _("The turn ended early: {kind}").format(kind=kind)


def title_of(title: str | None) -> str:
    return title or _("(untitled)")


def attachment_name(name: str | None, *, is_upload: bool) -> str:
    """An image's name is only in the logs that cite it, and a tool's image may have none."""
    return name or (_("(unnamed upload)") if is_upload else _("(unnamed image)"))


def size(count: int) -> str:
    if count < 1000:
        return f"{count} B"
    for power, unit in enumerate(("KiB", "MiB", "GiB"), 1):
        if count < 1000 << 10 * power:
            return f"{count / 1024**power:.1f} {unit}"
    return f"{count / 1024**4:.1f} TiB"


def local_time(when: datetime) -> str:
    try:
        return when.astimezone().isoformat(" ", "minutes")[:16]
    except (OverflowError, OSError, ValueError):  # Windows has no local time before 1970.
        return when.isoformat(" ", "minutes")[:16]


def sessions(count: int) -> str:
    return ngettext("{count} session", "{count} sessions", count)


def family(kinds: Collection[str]) -> str:
    """Counts sessions, given the kind of each, and their subagents apart."""
    count = sum(kind in ("subagent", "teammate") for kind in kinds)
    subagents = ngettext("{count} subagent", "{count} subagents", count)
    if count and count < len(kinds):
        return _("{sessions} and {subagents}").format(sessions=sessions(len(kinds) - count), subagents=subagents)
    return subagents if count else sessions(len(kinds))


def schedules(count: int) -> str:
    return ngettext("{count} schedule", "{count} schedules", count)
