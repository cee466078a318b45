"""`show`: one session, in DSH's store or in the trash."""

from __future__ import annotations

from typing import cast

from msgspec import structs

from dshkeep.dsh.stores import PINNED
from dshkeep.engine.catalog import SessionKind
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part
from dshkeep.errors import Problem
from dshkeep.operations.common.survey import SessionInfo, Survey
from dshkeep.operations.inventory.belongings import Belongings
from dshkeep.operations.read.source import Source, find_source, source_in_trash
from dshkeep.operations.sessions.ls import Details
from dshkeep.operations.trash.items import with_subagents


def describe(store: Store, typed: str) -> Details:
    source = find_source(store, typed)
    if source.item:
        return _describe_trashed(store, source, source.item)
    survey, session = Survey(store, lenient=True), source.session
    try:
        item = Belongings(survey, [session]).of_session(session)
        parts, schedules = item.parts, len(item.marks.tasks if item.marks else ())
    except Problem as problem:
        store.tell(problem)
        parts, schedules = (Part("folder", session.folder, session.size, session.files),), 0
    subagents = [survey.info(each) for each in survey.catalog.with_subagents(session)[1:]]
    forks = [survey.info(each) for each in survey.catalog.forks(session.id)]
    return Details(survey.info(session), parts, subagents, forks, schedules, survey.attached.of([session]))


def _describe_trashed(store: Store, source: Source, item: Item) -> Details:
    survey = Survey(store, lenient=True)
    along = [each for each in with_subagents(store.trashed(), [item], any_operation=False) if each.key != item.key]
    subagents = [_trashed_info(survey, source_in_trash(survey, each), each) for each in along if each.folder]
    forks = [survey.info(each) for each in survey.catalog.forks(item.subject.id)]
    held = [part for part in item.parts if part.entry is None]
    parts = tuple(structs.replace(part, path=store.home.portable(store.trash.slot(item, part))) for part in held)
    schedules = len(item.marks.tasks if item.marks else ())
    attached = survey.attached.of([], [item])
    return Details(_trashed_info(survey, source, item), parts, subagents, forks, schedules, attached, item.key)


def _trashed_info(survey: Survey, source: Source, item: Item) -> SessionInfo:
    """As it was when it was deleted."""
    subject, about, session = item.subject, source.about, source.session
    own, shared = (sizes.get(item.key, 0) for sizes in survey.attached.sizes)
    return SessionInfo(
        subject.id,
        subject.title,
        cast(SessionKind, subject.kind),
        subject.parent,
        subject.workspace,
        item.size + own,
        sum(part.files for part in item.parts),
        about.created,
        about.last_active,
        pinned=bool(item.marks and PINNED in item.marks.lists),
        archived=about.archived and about.root == about.id,
        live=False,
        busy=False,
        leftover=None,
        problem=session.problem,
        cause=None,
        label=subject.label,
        mode=None,
        format=session.format,
        path=session.folder,
        attachment_bytes=own,
        shared_bytes=shared,
    )
