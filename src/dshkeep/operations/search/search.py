"""`search`: reads the logs themselves each time, so there is no second copy of a conversation."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from io import FileIO
from itertools import islice
from typing import Annotated, NamedTuple, cast

from msgspec import Meta, Struct, structs

from dshkeep.dsh.log.text import Role
from dshkeep.dsh.search.matches import Match, matches_in_saved_rows
from dshkeep.dsh.search.query import Query
from dshkeep.dsh.session import Session, read_session
from dshkeep.dsh.stores import ARCHIVED, PINNED
from dshkeep.engine.catalog import SessionKind
from dshkeep.engine.edits.turns import DeleteTurns
from dshkeep.engine.kinds import OnSearch
from dshkeep.engine.parallel import stream_in_processes
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import cause_of
from dshkeep.operations.common.filters import Filters, select, understood
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.search.in_session import LOGS_PER_PROCESS, matches_in_session, tell_gaps


class Search(Struct, frozen=True):
    text: str
    regex: bool = False
    trash: bool = False
    limit: Annotated[int, Meta(ge=1)] | None = None
    per_session: Annotated[int, Meta(ge=1)] | None = 10
    """None for all of them."""
    session: str | None = None
    """Only this one, without its subagents: an id, also of a session in the trash, or a key in the trash."""


class Hit(Struct, gc=False):
    id: str
    title: str | None
    turn: int | None
    role: Role
    excerpt: str
    highlight: tuple[int, int]
    workspace: str | None
    root: str
    """The session in which DSH's page shows this one: itself, unless it is a subagent."""
    archived: bool
    """Whether `root` is."""
    item: str | None
    """Its key, if it is in the trash."""
    seq: int | None
    """The row's. None for a title, and for a row that only a log in an older format has."""
    kind: SessionKind
    parent: str | None
    """The session that started a subagent, or that a fork was made from."""
    parent_title: str | None
    match: str
    """The highlighted text, as it is stored."""
    more: bool = False
    """The session has hits after this one that were left out."""


class _Source(NamedTuple):
    session: Session
    item: Item | None = None
    saved_rows: str | None = None
    """The file that holds deleted turns, which is read in place of a log."""
    first_turn: int | None = None


def search(store: Store, wanted: Search, filters: Filters) -> list[Hit]:
    return [hit for hits in hits_as_found(store, wanted, filters) for hit in hits]


def hits_as_found(store: Store, wanted: Search, filters: Filters) -> Generator[list[Hit], None, None]:
    """A few sessions' hits at a time: the most recently active first, and the trash last. Closing it ends the scan."""
    query = Query(wanted.text, wanted.regex)
    survey = Survey(store, lenient=not filters.needs_marks)
    items = store.trashed() if wanted.trash or wanted.session is not None else []
    sources = _sources(survey, items, wanted, understood(survey, filters, reading=True, trashed=items))
    trashed_titles = {item.subject.id: item.subject.label or item.subject.title for item in items}
    room = wanted.limit or sys.maxsize
    most = min(wanted.per_session or room, room, sys.maxsize - 1)
    work, jobs = partial(_look, query, most + 1), list(enumerate(sources))
    batches = stream_in_processes(work, jobs, tuple[int, list[Match], str | None], LOGS_PER_PROCESS, store.progress)
    with closing(batches):
        for outcomes in batches:
            hits: list[Hit] = []
            for number, matches, cause in outcomes:
                tell_gaps(store, sources[number].session, cause)
                if shown := matches[: min(most, room)]:
                    hits += _hits(survey, sources[number], shown, trashed_titles)
                    hits[-1].more = len(matches) > len(shown)
                    if not (room := room - len(shown)):
                        break
            if hits:
                yield hits
            if not room:
                break
    store.progress(len(jobs), len(jobs))


def _sources(survey: Survey, items: list[Item], wanted: Search, filters: Filters) -> list[_Source]:
    among = None
    if wanted.session is not None:
        among, items = _one_session(survey, items, wanted.session, wanted.trash)
    sessions = sorted(select(survey, filters, among), key=lambda session: (-session.last_active, session.id))
    return [*map(_Source, sessions), *_trashed(survey, items, filters)]


def _one_session(survey: Survey, items: list[Item], typed: str, trash: bool) -> tuple[list[Session], list[Item]]:
    """Its folders and its items in the trash. A session that is only in the trash is searched there unasked."""
    if keyed := [item for item in items if item.key == typed.strip()]:
        return [], keyed
    catalog = survey.catalog
    deleted = {item.subject.id for item in items if item.kind.on_search is OnSearch.LOGS}
    id = Ids(catalog.by_id.keys() | deleted).resolve(typed)
    folders = catalog.folders_of(id) if id in catalog.by_id else []
    own = [item for item in items if item.subject.id == id]
    return folders, [item for item in own if trash or (not folders and item.kind.on_search is OnSearch.LOGS)]


def _trashed(survey: Survey, items: list[Item], filters: Filters) -> Iterator[_Source]:
    store = survey.store
    # The registry has forgotten a trashed session, but its item has not.
    others = structs.replace(filters, archived=False, pinned=False, larger_than=None)
    attached = survey.attached.sizes[0] if items and filters.larger_than is not None else {}
    for item in reversed(items):
        subject = item.subject
        archived = subject.id in survey.archived or bool(
            item.marks and ARCHIVED in item.marks.lists and not item.marks.unarchive
        )
        if (filters.archived and not archived) or (
            filters.larger_than is not None and item.size + attached.get(item.key, 0) <= filters.larger_than
        ):
            continue
        if filters.pinned and not (subject.id in survey.pinned or (item.marks and PINNED in item.marks.lists)):
            continue
        for part in item.parts:
            slot = str(store.trash.slot(item, part))
            if part.role == "folder" and item.kind.on_search is OnSearch.LOGS:
                session = read_session(slot, str(store.home.caches))
                session.id, session.title, session.label = subject.id, subject.title, subject.label
                source = _Source(session, item)
            elif part.role == "rows" and item.kind.on_search is OnSearch.ROWS:
                session = Session(slot, subject.id, last_active=subject.last_active, cwd=subject.workspace)
                session.title, session.parent, session.is_subagent = subject.title, subject.parent, bool(subject.owner)
                source = _Source(session, item, slot, min(DeleteTurns.of(item).turns, default=None))
            else:
                continue
            if select(survey, others, [session]):
                yield source


def _look(query: Query, most: int, job: tuple[int, _Source]) -> tuple[int, list[Match], str | None]:
    matches: list[Match] = []
    try:
        for match in islice(_matches(query, job[1]), most):
            matches.append(match)  # One by one, to keep what came before any damage.
    except (OSError, ValueError) as error:
        return job[0], matches, cause_of(error)
    return job[0], matches, None


def _matches(query: Query, source: _Source) -> Iterator[Match]:
    if source.saved_rows is None:
        yield from matches_in_session(query, source.session)
    else:
        with FileIO(source.saved_rows) as rows:
            yield from matches_in_saved_rows(query, rows, source.first_turn)


def _hits(survey: Survey, source: _Source, matches: list[Match], trashed_titles: dict[str, str | None]) -> list[Hit]:
    session, item, catalog = source.session, source.item, survey.catalog
    root = catalog.root(session).id
    kind = cast(SessionKind, item.subject.kind) if item else catalog.kind(session)
    parent_id = item.subject.parent if item else session.parent
    parent = catalog.by_id.get(parent_id or "")
    parent_title = parent.label or parent.title if parent else trashed_titles.get(parent_id or "")
    return [
        Hit(
            session.id,
            session.label or session.title,
            each.turn,
            each.role,
            each.excerpt,
            each.highlight,
            workspace=session.cwd,
            root=root,
            archived=root in survey.archived,
            item=item.key if item else None,
            seq=each.seq,
            kind=kind,
            parent=parent_id,
            parent_title=parent_title,
            match=each.excerpt[slice(*each.highlight)],
        )
        for each in matches
    ]
