"""DSH's optional SQLite store, seen from outside. The database is never opened: even reading it writes beside it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from dshkeep.dsh.cache import read_cache
from dshkeep.dsh.home import Home, well_formed
from dshkeep.dsh.log.rows import read_json
from dshkeep.dsh.session import SQLITE, Session

FOLDER = ".segments"


def database_files(home: Home) -> list[Path]:
    """The database, its write-ahead log, and the files to which DSH moves idle sessions."""
    paths = (home.sessions / FOLDER).rglob("*")
    return sorted(path for path in paths if path.is_file() and path.suffix != ".json")


def with_sqlite_sessions(home: Home, sessions: list[Session]) -> list[Session]:
    """`sessions`, with those in the database marked as such, and joined by any that have no folder."""
    markers = dict(_markers(home))
    # DSH writes the marker after the first commit, so a folder without a log may be the database's already.
    is_in_use = bool(database_files(home))
    folderless = markers.keys() - {session.id for session in sessions}
    return [
        _in_database(home, session) if session.id in markers or (is_in_use and session.problem == "no-log") else session
        for session in (*sessions, *(Session(markers[id], id) for id in sorted(folderless)))
    ]


def _markers(home: Home) -> Iterator[tuple[str, str]]:
    for path in (home.sessions / FOLDER).glob("*.json"):
        with suppress(OSError, ValueError, KeyError):
            yield str(read_json(path.read_bytes())["id"]), os.fspath(path)


def _in_database(home: Home, found: Session) -> Session:
    session = structs.replace(found, problem=SQLITE, cause=None, stamp=0)
    if cached := read_cache(home.cache_of(session.id)):
        identity, rows = cached.identity, cached.rows
        session.created, session.cwd = identity.created_at, identity.cwd
        session.title = well_formed(rows.title.val) if rows.title.val else session.title
        session.last_active = max(identity.created_at, rows.last_prompt, session.last_active if session.log else 0)
        if descriptor := rows.descriptor:
            session.is_subagent, session.mode = True, descriptor.mode
            session.label = descriptor.label and well_formed(descriptor.label)
    return session
