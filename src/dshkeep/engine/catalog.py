"""Every session folder of a home, and how the sessions are related."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Literal

from dshkeep.dsh import sqlite_store
from dshkeep.dsh.home import NEWEST_KNOWN_FORMAT, Home, log_name, longest_path
from dshkeep.dsh.profile.configuration import SESSIONS
from dshkeep.dsh.session import SQLITE, Session, is_unchanged, read_session
from dshkeep.engine import absence
from dshkeep.engine.lineage import Lineage, name_sources, of_lost_sources
from dshkeep.engine.parallel import map_in_processes
from dshkeep.errors import Problem, cause_of

_SESSIONS_PER_PROCESS = 1000
_BYTES_LIKE_ONE_SESSION = 50_000
_LONGEST_NAME = len(f"/{log_name(NEWEST_KNOWN_FORMAT, True)}")

SessionKind = Literal["session", "fork", "subagent", "teammate"]
Leftover = Literal["orphan", "no-log", "unreadable"]


class Catalog:
    def __init__(self, sessions: list[Session], remarks: list[Problem], reread: int, loose: list[str]) -> None:
        self.sessions = sessions
        self.remarks = remarks
        """What lies in the store, or may, that we could not list. While there is any, nothing is complete."""
        self.doubts: list[Problem] = []
        """Those of the remarks which say that a whole folder may be out of sight."""
        self.out_of_sight: list[Problem] = []
        """The doubts, and the folders that DSH also uses and we do not search."""
        self.may_miss_sessions = bool(remarks)
        self.elsewhere: set[str] = set()
        """The sessions of other profiles."""
        self.loose = loose
        """The files in the store that lie in no session's folder."""
        self.reread = reread
        """How much had to be read, in sessions of the usual size."""
        name_sources(sessions)
        self.by_id = {session.id: session for session in sessions}
        self._copies: dict[str, list[Session]] = defaultdict(list)
        if len(self.by_id) < len(sessions):
            for session in sorted(sessions, key=lambda session: session.problem is not None):
                self._copies[session.id].append(session)
            self.by_id |= {id: copies[0] for id, copies in self._copies.items()}

    def weigh_absence(self, home: Home, *, trusting: bool) -> None:
        """`trusting`: the user has said that whatever is missing was removed on purpose."""
        self.elsewhere = absence.ids_elsewhere(home)
        doubts = absence.doubts(home, self.by_id.keys() | self.elsewhere if self.elsewhere else self.by_id)
        self.doubts = [doubt for doubt in doubts if not (trusting and doubt.details.get("waivable"))]
        self.may_miss_sessions |= self.doubt(SESSIONS) is not None
        self.out_of_sight = [*self.doubts, *absence.beyond_reach(home)]
        self.remarks += self.out_of_sight

    def doubt(self, *roots: str) -> Problem | None:
        """About one of these roots, or about any."""
        return next((each for each in self.doubts if not roots or each.details["root"] in roots), None)

    def require_in_sight(self, *roots: str) -> None:
        if doubt := self.doubt(*roots):
            raise doubt

    def is_gone(self, id: str) -> bool:
        """Whether the session is absent, and not merely unseen."""
        return not (id in self.by_id or id in self.elsewhere or self.may_miss_sessions)

    def folders_of(self, id: str) -> list[Session]:
        """Normally one. A store that was copied into by hand can hold an id twice."""
        return self._copies.get(id) or [self.by_id[id]]

    @cached_property
    def compressions(self) -> set[bool]:
        """Whether logs are compressed. DSH lists nothing in a store that has both kinds."""
        return {session.log.endswith(".zstd") for session in self.sessions if session.log}

    @cached_property
    def _children(self) -> dict[str, list[Session]]:
        children = defaultdict(list)
        for session in self.by_id.values():
            if session.parent:
                children[session.parent].append(session)
        return children

    @cached_property
    def _lineage(self) -> Lineage:
        return of_lost_sources(self.sessions)

    def subagents(self, id: str) -> list[Session]:
        return [child for child in self._children.get(id, ()) if child.is_subagent]

    def forks(self, id: str) -> list[Session]:
        return [child for child in self._children.get(id, ()) if child.seeded and not child.is_subagent]

    def with_subagents(self, top: Session) -> list[Session]:
        """`top` and its subagents at any depth, parents first."""
        family = {top.id: top}
        for member in (queue := [top]):
            for child in self.subagents(member.id):
                if child.id not in family:
                    family[child.id] = child
                    queue.append(child)
        return list(family.values())

    def owners(self, session: Session) -> Iterator[Session]:
        """The parent that a subagent belongs to, then its parent, up to the root."""
        seen = {session.id}
        while session.is_subagent and (parent := self.by_id.get(session.parent or "")) and parent.id not in seen:
            seen.add(parent.id)
            yield (session := parent)

    def sharing_history(self, session: Session) -> list[Session]:
        """The sessions that it was forked from or into, at any remove, also by way of one that is gone."""
        related = {session.id: session}
        for member in (queue := [session]):
            source = [self.by_id[member.parent]] if member.seeded and member.parent in self.by_id else []
            heirs = (child for child in self._children.get(member.id, ()) if child.seeded)
            for other in (*source, *heirs, *self._lineage.relatives(member)):
                if other.id not in related:
                    related[other.id] = other
                    queue.append(other)
        return queue[1:]

    def root(self, session: Session) -> Session:
        return [session, *self.owners(session)][-1]

    def kind(self, session: Session) -> SessionKind:
        if not session.is_subagent:
            return "fork" if session.seeded else "session"
        parent = self.by_id.get(session.parent or "")
        return "teammate" if parent and session.id in parent.teammates else "subagent"

    def leftover(self, session: Session) -> Leftover | None:
        """Why DSH does not show this session, if it does not."""
        if session.problem in ("no-log", "unreadable"):
            return "no-log" if session.problem == "no-log" else "unreadable"
        # The parent of a subagent in the database is known only to the database.
        is_orphan = session.is_subagent and (root := self.root(session)).is_subagent and root.problem != SQLITE
        return "orphan" if is_orphan else None


def effort(size: int) -> int:
    """What reading so many bytes costs, in sessions of the usual size."""
    return 1 + size // _BYTES_LIKE_ONE_SESSION


def scan(
    home: Home, known: Mapping[str, Session], *, thoroughly: bool, hurried: bool = False, citing: bool = False
) -> Catalog:
    """List the store. Folders in `known` are taken as they are, or if `thoroughly`, read again if they have changed.

    A header never changes, so even a quick scan knows every session and its relatives.
    `citing`: the attachments will be asked for, so a log that is new to us is read for them in the same pass.
    """
    remarks: list[Problem] = []
    loose: list[str] = []
    sessions, changed = [], []
    for folder in session_folders(home, remarks, loose):
        if (session := known.get(folder)) and (
            (session.stamp and not (thoroughly or session.problem)) or is_unchanged(session)
        ):
            sessions.append(session)
        else:
            changed.append(folder)
    jobs = [(folder, citing and folder not in known) for folder in changed]
    per_process = _SESSIONS_PER_PROCESS // 5 if citing else _SESSIONS_PER_PROCESS
    fresh = map_in_processes(partial(_read, str(home.caches), hurried), jobs, Session, per_process)
    for each in fresh:
        if (before := known.get(each.folder)) and before.log == each.log:
            each.cited_before = before.cited or before.cited_before
    sessions += fresh
    if os.path.lexists(database := home.sessions / sqlite_store.FOLDER):
        sessions = sqlite_store.with_sqlite_sessions(home, sessions)
        remarks.append(Problem("sqlite-store", path=str(database)))
    return Catalog(sessions, remarks, sum(effort(each.size) for each in fresh), loose)


def _read(caches: str, hurried: bool, job: tuple[str, bool]) -> Session:
    return read_session(job[0], caches, hurried=hurried, citing=job[1])


def session_folders(home: Home, remarks: list[Problem], loose: list[str]) -> Iterator[str]:
    try:
        projects = list(os.scandir(home.sessions))
    except FileNotFoundError:
        return
    except OSError as error:
        raise Problem("store-unreadable", path=str(home.sessions), cause=error.strerror) from None
    for project in _folders(projects, remarks, loose):
        if project.name == sqlite_store.FOLDER:
            continue
        try:
            folders = [entry.path for entry in _folders(list(os.scandir(project)), remarks, loose)]
        except OSError as error:
            remarks.append(Problem("folder-unreadable", path=project.path, cause=cause_of(error)))
            continue
        # Past the limit, a file that is there looks missing.
        if max(map(len, folders), default=0) + _LONGEST_NAME > longest_path():
            remarks.append(Problem("path-too-long", path=project.path))
        else:
            yield from folders


def _folders(
    entries: Iterable[os.DirEntry[str]], remarks: list[Problem], loose: list[str]
) -> Iterator[os.DirEntry[str]]:
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield entry
        elif entry.is_symlink():
            remarks.append(Problem("link-not-followed", path=entry.path))
        else:
            loose.append(entry.path)
            if entry.name.endswith((".jsonl", ".jsonl.zstd")):
                remarks.append(Problem("stray-log", path=entry.path))
