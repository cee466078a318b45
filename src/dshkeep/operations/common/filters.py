"""The filters that every command shares. A session must pass all that are given."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

from msgspec import Struct, structs

from dshkeep.dsh.blank import is_blank
from dshkeep.dsh.session import Session
from dshkeep.engine.trash import Item
from dshkeep.errors import BadUsage
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.common.workspaces import meant_workspace, workspace_key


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
    active_since: int | None = None
    containing: str | None = None
    pinned: bool = False
    empty: bool = False

    def __bool__(self) -> bool:
        return self != Filters()

    @property
    def needs_marks(self) -> bool:
        """Whether its answer would be wrong if DSH's stores could not be read."""
        return self.archived or self.pinned


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def understood(survey: Survey, filters: Filters, *, reading: bool, trashed: Iterable[Item] = ()) -> Filters:
    """With the workspace that the user means. Only a command that is `reading` takes a subfolder for its project."""
    if not filters.workspace or not (typed := filters.workspace.strip()):
        return filters
    known = {session.cwd for session in survey.catalog.sessions} | {item.subject.workspace for item in trashed}
    meant = meant_workspace(typed, set(filter(None, known)), survey.store.tell, reading=reading)
    return structs.replace(filters, workspace=meant)


def select(survey: Survey, filters: Filters, among: Iterable[Session] | None = None) -> list[Session]:
    sessions = list(survey.catalog.sessions if among is None else among)
    for passes in _tests(survey, filters):
        sessions = list(filter(passes, sessions))
    if filters.containing:  # Last, since it reads every log that is left.
        from dshkeep.operations.search.in_session import containing

        return containing(survey.store, sessions, filters.containing)
    return sessions


def _tests(survey: Survey, filters: Filters) -> Iterable[Callable[[Session], bool]]:
    catalog = survey.catalog
    texts = {"--workspace": filters.workspace, "--title": filters.title, "--containing": filters.containing}
    for option, text in texts.items():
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
        yield lambda session: session.last_active < cutoff and session.has_known_age
    if (since := filters.active_since) is not None:
        yield lambda session: session.last_active >= since and session.has_known_age
    if (size := filters.larger_than) is not None:
        yield lambda session: survey.info(session).bytes > size
    if filters.archived:
        yield lambda session: session.id in survey.archived
    if filters.pinned:
        yield lambda session: session.id in survey.pinned
    if filters.empty:
        yield is_blank
    if filters.orphans:
        yield lambda session: catalog.leftover(session) == "orphan"
    if filters.leftovers:
        yield lambda session: survey.leftover(session) is not None
