"""`ls`, and the lists of sessions in the page."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import Struct, structs

from dshkeep.dsh.blank import is_blank
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Part
from dshkeep.operations.common.filters import Filters, folded, select, understood
from dshkeep.operations.common.survey import SessionInfo, Survey
from dshkeep.operations.inventory.attached import AttachmentInfo

# Each key with whether it sorts descending.
_ORDERS: dict[str, tuple[Callable[[SessionInfo], Any], bool]] = {
    "activity": (lambda info: (info.last_active, info.id), True),
    "age": (lambda info: (info.last_active, info.id), False),
    "created": (lambda info: (info.created, info.id), True),
    "size": (lambda info: (info.bytes, info.id), True),
    "title": (lambda info: (folded(info.title or ""), info.id), False),
    "workspace": (lambda info: (info.workspace or "", info.created), False),
    "id": (lambda info: info.id, False),
}


class SessionRow(SessionInfo):
    """A session in the page's manager. Those with one `team` or `family` are what `rm` takes for that option."""

    owners: list[str]
    """The sessions that take it along: its parent if it is a subagent, and so on up."""
    team: str | None
    family: str
    protected: bool
    """Selecting all leaves it out, as a filter of `rm` does: it, an owner or a subagent is pinned or busy."""
    parent_title: str | None
    """Only a subagent has one."""
    empty: bool
    dated: bool
    """Whether a filter by age can pass it."""


class SubagentInfo(SessionInfo):
    parent_title: str | None
    idle: bool
    """Neither it nor a subagent that would go with it is busy."""


class Details(Struct):
    info: SessionInfo
    parts: tuple[Part, ...]
    subagents: list[SessionInfo]
    forks: list[SessionInfo]
    schedules: int
    attachments: list[AttachmentInfo]
    item: str | None = None
    """Its key, if it is in the trash."""


def list_sessions(store: Store, filters: Filters, order: str = "activity") -> list[SessionInfo]:
    store.citing = True
    survey = Survey(store, lenient=not filters.needs_marks)
    filters = understood(survey, filters, reading=True)
    key, descending = _ORDERS[order]
    return sorted(map(survey.info, select(survey, filters)), key=key, reverse=descending)


def list_rows(store: Store) -> list[SessionRow]:
    infos, catalog = list_sessions(store, Filters()), store.catalog
    guarded = {info.id for info in infos if info.pinned or info.busy}
    above_guarded = _owners_of(store, guarded)
    rows = []
    for info in infos:
        line = [session := catalog.by_id[info.id], *catalog.owners(session)]
        root, ids = line[-1], [each.id for each in line]
        team = session.parent if session.is_subagent else None
        # Orphans of one parent are a family still.
        family = (root.is_subagent and root.parent) or root.id
        protected = info.id in above_guarded or not guarded.isdisjoint(ids)
        row = SessionRow(
            **structs.asdict(info),
            owners=ids[1:],
            team=team,
            family=family,
            protected=protected,
            parent_title=line[1].label or line[1].title if len(line) > 1 else None,
            empty=is_blank(session),
            dated=session.has_known_age,
        )
        rows.append(row)
    return rows


def _owners_of(store: Store, ids: set[str]) -> set[str]:
    return {owner.id for id in ids for owner in store.catalog.owners(store.catalog.by_id[id])}


def list_subagents(store: Store, parent: str | None) -> list[SubagentInfo]:
    """Those of `parent` at any depth, parents first; or those of all sessions, the last active first."""
    if parent is None:
        store.refresh(thoroughly=True)
        subagents = [session for session in store.catalog.sessions if session.is_subagent]
        subagents.sort(key=lambda session: -session.last_active)
    elif top := store.catalog.by_id.get(parent):
        store.refresh(*store.catalog.with_subagents(top))
        subagents = store.catalog.with_subagents(top)[1:]
    else:
        return []  # A new session is not on disk yet.
    survey, known = Survey(store, lenient=True), store.catalog.by_id
    titles = {id: known[id].label or known[id].title for id in known.keys() & {each.parent for each in subagents}}
    infos = list(map(survey.info, subagents))
    busy = {info.id for info in infos if info.busy}
    busy |= _owners_of(store, busy)
    return [
        SubagentInfo(**structs.asdict(info), parent_title=titles.get(info.parent or ""), idle=info.id not in busy)
        for info in infos
    ]
