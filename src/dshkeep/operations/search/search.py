"""`search`: reads the logs themselves each time, so there is no second copy of a conversation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from io import FileIO
from itertools import islice
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, structs

from dshkeep.dsh.log.text import Role, Text
from dshkeep.dsh.search.matches import Match, match_in, matches_in_log, matches_in_saved_rows
from dshkeep.dsh.search.query import Query
from dshkeep.dsh.session import SQLITE, Session, read_session
from dshkeep.dsh.stores import ARCHIVED
from dshkeep.engine.edits.turns import DeleteTurns
from dshkeep.engine.kinds import OnSearch
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.common.filters import Filters, select
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.generations import continued_logs

_LOGS_PER_PROCESS = 16
_FIRST_ROUND = 256


class Search(Struct, frozen=True):
    text: str
    regex: bool = False
    trash: bool = False
    limit: Annotated[int, Meta(ge=1)] | None = None
    per_session: Annotated[int, Meta(ge=1)] = 10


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
    more: bool = False
    """The session has hits after this one that were left out."""


class _Source(NamedTuple):
    session: Session
    path: str | None
    item: str | None = None
    saved_rows: bool = False
    first_turn: int | None = None


def search(store: Store, wanted: Search, filters: Filters) -> list[Hit]:
    """The most recently active session first, and the trash last."""
    query = Query(wanted.text, wanted.regex)
    survey = Survey(store, lenient=not filters.archived)
    sessions = sorted(select(survey, filters), key=lambda session: (-session.last_active, session.id))
    sources = [_Source(session, session.log_path) for session in sessions]
    if wanted.trash:
        sources += _trashed(store, survey, filters)
    work = partial(_look, query, wanted.per_session + 1)
    hits: list[Hit] = []
    start, total = 0, len(sources)
    # With a limit, the newest few sessions are often enough.
    while start < total and (wanted.limit is None or len(hits) < wanted.limit):
        end = total if wanted.limit is None else max(_FIRST_ROUND, start * 4)
        jobs = list(enumerate(sources[start:end], start))
        report = partial(_report, store, start, total)
        outcomes = map_in_processes(work, jobs, tuple[int, list[Match], str | None], _LOGS_PER_PROCESS, report)
        for number, matches, cause in sorted(outcomes, key=lambda outcome: outcome[0]):
            session = sources[number].session
            if cause:
                store.tell(Problem("not-searched", id=session.id, title=session.title, cause=cause))
            elif session.problem == SQLITE:
                store.tell(Problem("sqlite-not-searched", id=session.id, title=session.title))
            elif session.problem == "newer-format":
                store.tell(Problem("searched-newer", id=session.id, title=session.title))
            if matches:
                hits += _hits(survey, sources[number], matches[: wanted.per_session])
                hits[-1].more = len(matches) > wanted.per_session
        start = end
    store.progress(total, total)
    if wanted.limit and len(hits) > wanted.limit:
        hits[wanted.limit - 1].more |= hits[wanted.limit].id == hits[wanted.limit - 1].id
    return hits[: wanted.limit]


def _report(store: Store, start: int, total: int, done: int, _of_round: int) -> None:
    store.progress(start + done, total)


def _trashed(store: Store, survey: Survey, filters: Filters) -> Iterator[_Source]:
    # The registry has forgotten a trashed session, but its item has not.
    others = structs.replace(filters, archived=False, larger_than=None)
    for item in reversed(store.trashed()):
        subject = item.subject
        archived = subject.id in survey.archived or bool(
            item.marks and ARCHIVED in item.marks.lists and not item.marks.unarchive
        )
        if (filters.archived and not archived) or (
            filters.larger_than is not None and item.size <= filters.larger_than
        ):
            continue
        for part in item.parts:
            slot = str(store.trash.slot(item, part))
            if part.role == "folder" and item.kind.on_search is OnSearch.LOGS:
                session = read_session(slot, str(store.home.caches))
                session.id, session.title, session.label = subject.id, subject.title, subject.label
                source = _Source(session, session.log_path, item.key)
            elif part.role == "rows" and item.kind.on_search is OnSearch.ROWS:
                session = Session(slot, subject.id, last_active=subject.last_active, cwd=subject.workspace)
                session.title, session.parent, session.is_subagent = subject.title, subject.parent, bool(subject.owner)
                source = _Source(session, slot, item.key, True, min(DeleteTurns.of(item).turns, default=None))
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
    return job[0], matches, job[1].session.cause if job[1].session.problem == "unreadable" else None


def _matches(query: Query, source: _Source) -> Iterator[Match]:
    for name in () if source.saved_rows else (source.session.title, source.session.label):
        if name and (match := match_in(query, Text("title", name, None))):
            yield match
            break
    if not source.path:
        return
    found = set()
    with FileIO(source.path) as log:
        if source.saved_rows:
            yield from matches_in_saved_rows(query, log, source.first_turn)
            return
        for match in matches_in_log(query, log):
            found.add((match.turn, match.role, match.excerpt))
            yield match
    for path in continued_logs(source.session):
        with FileIO(path) as log:
            yield from (
                each for each in matches_in_log(query, log) if (each.turn, each.role, each.excerpt) not in found
            )


def _hits(survey: Survey, source: _Source, matches: list[Match]) -> Iterator[Hit]:
    session, root = source.session, survey.catalog.root(source.session).id
    place = session.cwd, root, root in survey.archived, source.item
    for each in matches:
        yield Hit(
            session.id, session.label or session.title, each.turn, each.role, each.excerpt, each.highlight, *place
        )
