"""What one session folder holds, read as cheaply as stays right."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from itertools import islice

from msgspec import Struct

from dshkeep.dsh import spill
from dshkeep.dsh.cache import Projections, read_projections
from dshkeep.dsh.home import LOCK_NAME, NEWEST_KNOWN_FORMAT, id_of_folder, log_format, well_formed
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.cited import Cited, nothing_yet
from dshkeep.dsh.log.descent import Descent, read_descent
from dshkeep.dsh.log.rows import envelopes_backwards, read_header, rows_of_type
from dshkeep.errors import Problem, cause_of

# Viewing a session appends rows too, so only these count as activity.
_CONVERSATION = frozenset({"turn/end", "user/message", "assistant/message"})
_HURRIED_CHUNKS, _HURRIED_TAIL_CHUNKS = 8, 32

SQLITE = "sqlite"
"""The `problem` of a session that DSH keeps in its database. A log in its folder is one that DSH no longer reads."""


class Session(Struct, array_like=True, gc=False):
    """Times are milliseconds since the epoch. `size` and `files` count the folder alone."""

    folder: str
    id: str
    stamp: int = 0
    log: str | None = None
    format: int | None = None
    size: int = 0
    files: int = 0
    lock_inode: int = 0
    created: int = 0
    last_active: int = 0
    cwd: str | None = None
    parent: str | None = None
    is_subagent: bool = False
    seeded: bool = False
    """Its log starts with a copy of its parent's: true of every fork, and of some subagents."""
    title: str | None = None
    label: str | None = None
    mode: str | None = None
    teammates: tuple[str, ...] = ()
    problem: str | None = None
    cause: str | None = None
    is_unnamed_fork: bool = False
    """Its header names no source. The catalog finds `parent` by content."""
    descent: Descent | None = None
    """None until it is needed."""
    cited: Cited | None = None
    """The attachments in its current log. None until they are needed."""
    cited_before: Cited | None = None
    """The same from before the folder changed, to go on from."""
    spills: str | None = None
    """The name of its folder of spilled output. None until it is needed."""

    def spill_folder(self) -> str:
        if self.spills is None:
            self.spills = spill.folder_name(self.id)
        return self.spills

    def read_descent(self) -> Descent:
        if self.descent is None:
            self.descent = read_descent(self.log_path, seeded=self.seeded) if self.log_path else Descent()
        return self.descent

    @property
    def log_path(self) -> str | None:
        return self.log and f"{self.folder}{os.sep}{self.log}"

    @property
    def refusal(self) -> Problem | None:
        """Why no change can be made to it, whoever holds it."""
        if self.problem == "newer-format":
            return Problem("newer-format", id=self.id, title=self.title, found=self.format, lasting=True)
        return Problem("in-sqlite", id=self.id, title=self.title, lasting=True) if self.problem == SQLITE else None

    @property
    def has_known_age(self) -> bool:
        """A log that cannot be read through has none."""
        return self.problem not in ("unreadable", "damaged")

    @property
    def has_other_files(self) -> bool:
        """Whether the folder holds more than its log and its lock."""
        return self.files > bool(self.log) + bool(self.lock_inode)

    def log_paths(self) -> list[str]:
        """The current log, and those in older formats that DSH's migrations have left beside it."""
        names = os.listdir(self.folder) if self.has_other_files else filter(None, [self.log])
        return [f"{self.folder}{os.sep}{name}" for name in names if log_format(name) is not None]


def _stamp(folder: os.stat_result, log: os.stat_result | None) -> int:
    return hash((folder.st_mtime_ns, log.st_size, log.st_mtime_ns, log.st_ctime_ns) if log else (folder.st_mtime_ns,))


def is_unchanged(session: Session) -> bool:
    """Whether reading the folder again would give the same session."""
    try:
        folder, log = session.folder, session.log
        return session.stamp == _stamp(os.lstat(folder), os.lstat(f"{folder}{os.sep}{log}") if log else None)
    except OSError:
        return False


def read_session(folder: str, caches: str, *, hurried: bool = False, citing: bool = False) -> Session:
    """Never raises for a damaged folder: `problem` and `cause` say what is wrong.

    `hurried` skips the middle of a long log that has no cache, and so may miss a change of title there.
    `citing` reads the whole log for its attachments, and then has no need of the cache.
    """
    session = Session(folder, id_of_folder(folder[folder.rindex(os.sep) + 1 :]))
    try:
        folder_status = os.lstat(folder)
        session.created = session.last_active = folder_status.st_mtime_ns // 1_000_000
        log_status = _read_files(session)
        session.stamp = _stamp(folder_status, log_status)
        if log_status is None:
            session.problem = "no-log"
        else:
            with FileIO(f"{folder}{os.sep}{session.log}") as log:
                cited = nothing_yet(log, log_status) if citing else None
                _read_log(session, log, log_status.st_size, caches, hurried, cited)
    except OSError as error:
        session.stamp = 0  # Permissions can be mended without touching the log, so look again next time.
        session.problem, session.cause = "unreadable", cause_of(error)
    except ValueError as error:
        session.problem, session.cause = "unreadable", str(error)
    if (session.format or 0) > NEWEST_KNOWN_FORMAT:
        session.problem, session.cause = "newer-format", None
    return session


def read_folder(folder: str) -> Session:
    """Only which files it holds. For a session in the trash, whose item says the rest."""
    session = Session(folder, "")
    with suppress(OSError, ValueError):
        _read_files(session)
    if (session.format or 0) > NEWEST_KNOWN_FORMAT:
        session.problem = "newer-format"
    return session


def _read_files(session: Session) -> os.stat_result | None:
    """Count the folder's files and pick the newest generation of the log, as DSH does."""
    newest = None
    with os.scandir(session.folder) as entries:
        for entry in entries:
            status = entry.stat(follow_symlinks=False)
            session.size += status.st_size
            session.files += 1
            if entry.name == LOCK_NAME:
                session.lock_inode = status.st_ino
            elif (version := log_format(entry.name)) is not None and (newest is None or version > newest[0]):
                newest = version, entry, status
    if newest is None:
        return None
    session.format, entry, status = newest
    session.log = entry.name
    if not entry.is_file(follow_symlinks=False):
        raise ValueError("the log is not a regular file")
    return status


def _read_log(session: Session, log: FileIO, size: int, caches: str, hurried: bool, cited: Cited | None) -> None:
    header = read_header(log)
    if header.id != session.id:
        session.problem = "misplaced"
    session.id, session.cwd, session.parent = header.id, header.cwd, header.parent_session
    session.is_subagent = header.origin == "subagent"
    session.seeded = header.is_seeded or header.seed_length > 0 or (bool(session.parent) and header.origin is None)
    session.is_unnamed_fork = session.seeded and not session.parent
    session.created = session.last_active = header.created_at
    session.format = max(session.format or 0, header.version)
    cached = None if cited else read_projections(caches, header)
    if cached and _read_from_cache(session, cached, log, size):
        return
    try:
        for chunk in _both_ends(session, log, size) if hurried else frames.chunks(log):
            _take_rows(session, chunk)
            if cited:
                cited.take(chunk)
            said = next((row.time for row in envelopes_backwards(chunk) if row.type in _CONVERSATION), 0)
            session.last_active = max(session.created, said or session.last_active)
    except frames.DamagedLog as error:
        session.problem, session.cause = "damaged", str(error)
    else:
        session.cited = cited


def _both_ends(session: Session, log: FileIO, size: int) -> Iterator[bytes]:
    chunks = frames.chunks(log)
    yield from islice(chunks, _HURRIED_CHUNKS)
    if next(chunks, None):
        session.stamp = 0  # So that it is never taken for a full reading.
        yield from reversed(list(islice(frames.chunks_backwards(log, size), _HURRIED_TAIL_CHUNKS)))


def _read_from_cache(session: Session, cached: Projections, log: FileIO, size: int) -> bool:
    """Take the cache's word, and the log's for the rows after it. False if the log's tail does not bear that out."""
    covered = cached.title.seq
    newer: list[bytes] = []
    last_seq, said = -1, 0
    for chunk in frames.chunks_backwards(log, size):
        for row in envelopes_backwards(chunk):
            last_seq = max(last_seq, row.seq)
            if row.seq > covered and not (newer and newer[-1] is chunk):
                newer.append(chunk)
            if not said and row.type in _CONVERSATION:
                said = row.time
            if said and 0 <= row.seq <= covered:
                if last_seq < covered:
                    return False
                session.last_active = max(session.created, said)
                session.title, session.teammates = _text(cached.title.val), tuple(cached.teammates)
                if descriptor := cached.descriptor:
                    session.label, session.mode = _text(descriptor.label), descriptor.mode
                for lines in reversed(newer):
                    _take_rows(session, lines)
                return True
    return False


def _take_rows(session: Session, chunk: bytes) -> None:
    for row in rows_of_type(chunk, "session/title"):
        session.title = _text(row.data.get("title"))
    for row in rows_of_type(chunk, "team/member"):
        member = row.data.get("member")
        if isinstance(member, dict) and (joined := _text(member.get("id"))) and joined not in session.teammates:
            session.teammates += (joined,)
    if session.is_subagent:
        for row in rows_of_type(chunk, "subagent/descriptor"):
            session.label, session.mode = _text(row.data.get("label")), _text(row.data.get("mode"))


def _text(value: object) -> str | None:
    return well_formed(value) if isinstance(value, str) else None
