"""`ls` and `show`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import Struct, structs

from dshkeep.engine.store import Store
from dshkeep.engine.trash import Part
from dshkeep.errors import Problem
from dshkeep.operations.common.filters import Filters, folded, select
from dshkeep.operations.common.survey import SessionInfo, Survey
from dshkeep.operations.inventory.belongings import Belongings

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


class SubagentInfo(SessionInfo):
    parent_title: str | None


class Details(Struct):
    info: SessionInfo
    parts: tuple[Part, ...]
    subagents: list[SessionInfo]
    forks: list[SessionInfo]
    schedules: int


def list_sessions(store: Store, filters: Filters, order: str = "activity") -> list[SessionInfo]:
    survey = Survey(store, lenient=not filters.archived)
    key, descending = _ORDERS[order]
    return sorted(map(survey.info, select(survey, filters)), key=key, reverse=descending)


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
    return [
        SubagentInfo(**structs.asdict(survey.info(each)), parent_title=titles.get(each.parent or ""))
        for each in subagents
    ]


def describe(store: Store, typed: str) -> Details:
    survey = Survey(store, lenient=True)
    session = survey.find(typed)
    try:
        item = Belongings(survey, [session]).of_session(session)
        parts, schedules = item.parts, len(item.marks.tasks if item.marks else ())
    except Problem as problem:
        store.tell(problem)
        parts, schedules = (Part("folder", session.folder, session.size, session.files),), 0
    subagents = [survey.info(each) for each in survey.catalog.with_subagents(session)[1:]]
    forks = [survey.info(each) for each in survey.catalog.forks(session.id)]
    return Details(survey.info(session), parts, subagents, forks, schedules)
