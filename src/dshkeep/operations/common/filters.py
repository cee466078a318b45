"""The filters that every command shares. A session must pass all that are given."""

from __future__ import annotations

import ntpath
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from msgspec import Struct

from dshkeep.dsh.home import absolute
from dshkeep.dsh.session import Session
from dshkeep.errors import BadUsage
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.common.survey import Survey

_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")


class Filters(Struct, frozen=True, forbid_unknown_fields=True):
    workspace: str | None = None
    kinds: tuple[str, ...] = ()
    parent: str | None = None
    title: str | None = None
    active_before: int | None = None
    larger_than: int | None = None
    archived: bool = False
    orphans: bool = False
    leftovers: bool = False

    def __bool__(self) -> bool:
        return self != Filters()


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def workspace_key(path: str) -> str:
    """Equal for two spellings of one folder. A Windows path is understood on any system."""
    if _WINDOWS_PATH.match(path) and os.name != "nt":
        return ntpath.normcase(ntpath.normpath(path))
    real = os.path.realpath(absolute(path))
    if os.name == "nt":
        return os.path.normcase(real)
    # On macOS, names that differ only in case or Unicode form are one folder, and `realpath` does not say so.
    with suppress(OSError, ValueError):
        return f"{(status := os.stat(real)).st_dev}:{status.st_ino}"
    return unicodedata.normalize("NFC", real).casefold() if sys.platform == "darwin" else real


def select(survey: Survey, filters: Filters, among: Iterable[Session] | None = None) -> list[Session]:
    sessions = list(survey.catalog.sessions if among is None else among)
    for passes in _tests(survey, filters):
        sessions = list(filter(passes, sessions))
    return sessions


def _tests(survey: Survey, filters: Filters) -> Iterable[Callable[[Session], bool]]:
    catalog = survey.catalog
    for option, text in (("--workspace", filters.workspace), ("--title", filters.title)):
        # An unset shell variable must not select everything.
        if text is not None and not text.strip():
            raise BadUsage("empty-filter", option=option)
    if filters.workspace:
        key, key_of = workspace_key(filters.workspace.strip()), cache(workspace_key)
        yield lambda session: bool(session.cwd) and key_of(session.cwd) == key
    if filters.kinds:
        yield lambda session: catalog.kind(session) in filters.kinds
    if filters.parent is not None:
        parents = {session.parent for session in catalog.sessions if session.parent}
        parent = Ids(parents | catalog.by_id.keys()).resolve(filters.parent)
        # A fork belongs to nobody, so it has to be asked for.
        yield lambda session: session.parent == parent and (session.is_subagent or "fork" in filters.kinds)
    if filters.title:
        wanted = folded(filters.title)
        yield lambda session: any(wanted in folded(name) for name in (session.title, session.label) if name)
    if (cutoff := filters.active_before) is not None:
        # A log that cannot be read through has no known age.
        yield lambda session: session.last_active < cutoff and session.problem not in ("unreadable", "damaged")
    if (size := filters.larger_than) is not None:
        yield lambda session: survey.info(session).bytes > size
    if filters.archived:
        yield lambda session: session.id in survey.archived
    if filters.orphans:
        yield lambda session: catalog.leftover(session) == "orphan"
    if filters.leftovers:
        yield lambda session: survey.leftover(session) is not None
