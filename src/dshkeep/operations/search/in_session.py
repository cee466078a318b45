"""The matches in one session, for `search` and for the filter `--containing`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from io import FileIO

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.text import Text
from dshkeep.dsh.search.matches import Match, match_in, matches_in_log
from dshkeep.dsh.search.query import Query
from dshkeep.dsh.session import SQLITE, Session
from dshkeep.engine.parallel import stop_if_abandoned, stream_in_processes
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.gc.generations import continued_logs

LOGS_PER_PROCESS = 16


def matches_in_session(query: Query, session: Session) -> Iterator[Match]:
    for name in (session.title, session.label):
        if name and (match := match_in(query, Text("title", name, None))):
            yield match
            break
    if not session.log_path:
        return
    found = set()
    with FileIO(session.log_path) as log:
        for match in matches_in_log(query, _chunks(log)):
            found.add((match.turn, match.role, match.excerpt))
            yield match
    for path in continued_logs(session):
        with FileIO(path) as log:
            for match in matches_in_log(query, _chunks(log)):
                if (match.turn, match.role, match.excerpt) not in found:
                    match.seq = None  # In the current log, that number is another row's.
                    yield match


def _chunks(log: FileIO) -> Iterator[bytes]:
    for chunk in frames.chunks(log):
        stop_if_abandoned()
        yield chunk


def tell_gaps(store: Store, session: Session, cause: str | None) -> None:
    if cause := cause or (session.cause if session.problem == "unreadable" else None):
        store.tell(Problem("not-searched", id=session.id, title=session.title, cause=cause))
    elif session.problem == SQLITE:
        store.tell(Problem("sqlite-not-searched", id=session.id, title=session.title))
    elif session.problem == "newer-format":
        store.tell(Problem("searched-newer", id=session.id, title=session.title))


def containing(store: Store, sessions: Sequence[Session], text: str) -> list[Session]:
    """Those in which `search` would find the text."""
    work, shape = partial(_contains, Query(text, False)), tuple[bool, str | None]
    batches = stream_in_processes(work, sessions, shape, LOGS_PER_PROCESS, store.progress)
    outcomes = list(zip(sessions, (outcome for batch in batches for outcome in batch), strict=True))
    for session, (_, cause) in outcomes:
        tell_gaps(store, session, cause)
    return [session for session, (is_found, _) in outcomes if is_found]


def _contains(query: Query, session: Session) -> tuple[bool, str | None]:
    try:
        return next(matches_in_session(query, session), None) is not None, None
    except (OSError, ValueError) as error:
        return False, cause_of(error)
