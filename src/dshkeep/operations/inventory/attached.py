"""Whose size each attachment counts in: that of the session whose deletion would leave it with no use.

That is its only user, or the nearest session that takes all its users along as subagents. Any other is shared.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from dshkeep.dsh import attachments, spill
from dshkeep.dsh.home import log_format
from dshkeep.dsh.log.cited import Names
from dshkeep.dsh.session import Session
from dshkeep.engine import citing
from dshkeep.engine.kinds import Kind
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.operations.inventory.mentions import log_slots
from dshkeep.operations.inventory.temp import TempFiles

Use = Literal["own", "shared", "trashed", "unsent", "uncited"]


class User(NamedTuple):
    id: str
    title: str | None
    item: str | None = None
    """Its key, if it is in the trash."""


class AttachmentInfo(Struct):
    id: str
    name: str | None
    kind: Literal["image", "upload"]
    bytes: int
    use: Use
    session: str | None
    """Whose it is, or if it is shared, the first that has it."""
    title: str | None
    sessions: int
    """How many have it, in the trash too."""


class Attached:
    """Each answer reads no more than it needs, and a home without attachments has no log read at all."""

    def __init__(self, store: Store, temp: TempFiles) -> None:
        self._store, self._catalog, self._temp = store, store.catalog, temp
        self._has_any = attachments.any_stored(store.home)
        self._size_of = attachments.Sizes(store.home)
        self.unreadable: set[str] = set()
        """The sessions, of those read so far, that may cite more than we know."""

    # Who cites what

    def cited_by(self, sessions: Sequence[Session], items: Iterable[Item] = ()) -> list[tuple[User, Names]]:
        """A user comes once for each of its files that cites something."""
        citing.read_sessions(self._store, sessions)
        found, logs, results = [], dict[str, User](), dict[str, User]()
        spills = self._temp.by_session if sessions else {}
        for each in sessions:
            if (cited := each.cited) and cited.names:
                found.append((_user(each), cited.names))
            if not (cited.whole if cited else each.problem == "no-log"):
                self.unreadable.add(each.id)
            if each.files > 1 + bool(each.lock_inode):
                logs |= {path: _user(each) for path in _logs_at(each.folder) if path != each.log_path}
            for file in spills.get(each.id, ()):
                if file.folder and file.pid is None:
                    results[str(file.path)] = _user(each)
        for item in items:
            user = _user_in_trash(item)
            logs |= {path: user for slot in log_slots(self._store, item) for path in _logs_at(slot)}
            spilled = (part for part in item.parts if part.role == "spill" and spill.is_result(part.path))
            results |= {str(self._store.trash.slot(item, part)): user for part in spilled}
        return found + self._in_files(logs, results)

    def _in_files(self, logs: dict[str, User], results: dict[str, User]) -> list[tuple[User, Names]]:
        users, read = logs | results, citing.read_others(self._store, logs, results)
        self.unreadable.update(users[path].id for path, cited in read.items() if not (cited and cited.whole))
        return [(users[path], cited.names) for path, cited in read.items() if cited and cited.names]

    @cached_property
    def _trashed(self) -> list[Item]:
        return self._store.trash.items([])

    @cached_property
    def _users(self) -> dict[str, dict[User, str]]:
        """By SHA-256, with the name that each gives it."""
        if not self._has_any:
            return {}
        home = self._store.home
        # Attachments belong to the home, whichever folder of logs we were pointed at.
        roots = {each.resolve() for each in (home.root / "sessions", *home.other_sessions)} - {home.sessions.resolve()}
        folders = (folder for root in sorted(roots) for folder in root.glob("*/*/"))
        elsewhere = {path: User(folder.name, None) for folder in folders for path in _logs_at(str(folder))}
        users: dict[str, dict[User, str]] = defaultdict(dict)
        for user, names in (*self.cited_by(self._catalog.sessions, self._trashed), *self._in_files(elsewhere, {})):
            for digest, name in names.items():
                users[digest][user] = users[digest].get(user) or name
        return dict(users)

    # Whose each one is

    @cached_property
    def _deleted(self) -> dict[str, Item]:
        return {item.subject.id: item for item in self._trashed if item.kind is Kind.SESSION}

    def _line(self, id: str) -> list[str]:
        """The session, then those that would take it along."""
        line = [id]
        while True:
            session, item = self._catalog.by_id.get(line[-1]), self._deleted.get(line[-1])
            owner = (session.parent if session.is_subagent else None) if session else item and item.subject.owner
            if not owner or owner in line:
                return line
            line.append(owner)

    def _keeper(self, users: Collection[User]) -> User | None:
        """None if it is shared."""
        if len(users) == 1:
            return next(iter(users))
        first, *others = map(self._line, dict.fromkeys(user.id for user in users))
        id = next((id for id in first if all(id in line for line in others)), None)
        if any(user.item is None for user in users):
            return _user(session) if (session := self._catalog.by_id.get(id or "")) else None
        if item := self._deleted.get(id or ""):
            return _user_in_trash(item)
        return next((user for user in users if user.id == id), None)

    @cached_property
    def sizes(self) -> tuple[dict[str, int], dict[str, int]]:
        """The bytes that are each one's own, and those that it shares: by a session's id, or a trash item's key."""
        own, shared = defaultdict[str, int](int), defaultdict[str, int](int)
        for digest, users in self._users.items():
            size, keeper = self._size_of(digest), self._keeper(users)
            if key := keeper and (keeper.item or keeper.id):
                own[key] += size
            for user in users:
                if (user.item or user.id) != key:
                    shared[user.item or user.id] += size
        return dict(own), dict(shared)

    def going_with(self, sessions: Sequence[Session], items: Sequence[Item]) -> dict[str, int]:
        """As the first of `sizes`, but what these share among themselves counts too, for the first that has it."""
        cited = self.cited_by(sessions, items) if self._has_any else []
        ids = {*(each.id for each in sessions), *(item.subject.id for item in items if item.kind is Kind.SESSION)}
        keys = {*(each.id for each in sessions), *(item.key for item in items)}
        sizes = defaultdict[str, int](int)
        for digest in {digest for _, names in cited for digest in names if self._size_of(digest)}:
            users = self._users.get(digest, {})
            if users and all(user.item in keys or user.id in ids for user in users):
                in_order = (each.item or each.id for each in (self._keeper(users), *users) if each)
                if key := next((key for key in in_order if key in keys), None):
                    sizes[key] += self._size_of(digest)
        return dict(sizes)

    def size_used_only_by(self, ids: Collection[str], digests: Iterable[str]) -> int:
        theirs = (each for each in digests if all(user.id in ids for user in self._users.get(each, ())))
        return sum(map(self._size_of, theirs))

    # Lists

    def of(self, sessions: Sequence[Session], items: Sequence[Item] = ()) -> list[AttachmentInfo]:
        """Those that they cite and that are stored, under their own names for them, largest first."""
        names: Names = {}
        for _, cited in self.cited_by(sessions, items) if self._has_any else ():
            names |= {digest: names.get(digest) or name for digest, name in cited.items()}
        stored = sorted((digest for digest in names if self._size_of(digest)), key=self._largest_first)
        return [self.info(digest, names[digest]) for digest in stored]

    @cached_property
    def _stored(self) -> list[str]:
        return sorted(self._size_of.digests(), key=self._largest_first)

    def largest(self, count: int) -> list[AttachmentInfo]:
        return [self.info(digest) for digest in self._stored[:count]]

    def by_use(self) -> dict[Use, int]:
        sizes: dict[Use, int] = {"own": 0, "shared": 0, "trashed": 0, "uncited": 0}
        for digest in self._stored:
            sizes[self._use(self._users.get(digest, {}))] += self._size_of(digest)
        return sizes

    def _largest_first(self, digest: str) -> tuple[int, str]:
        return -self._size_of(digest), digest

    def _use(self, users: Collection[User]) -> Use:
        if all(user.item for user in users):
            return "trashed" if users else "uncited"
        return "own" if self._keeper(users) else "shared"

    def info(self, digest: str, name: str = "") -> AttachmentInfo:
        home, id, users = self._store.home, f"sha256:{digest}", self._users.get(digest, {})
        on_disk = (path.name for path in attachments.names_of(home, id))
        user = self._keeper(users) or min(users, key=self._seniority) if users else None
        return AttachmentInfo(
            id,
            next(filter(None, (name, user and users.get(user), *users.values(), *on_disk)), None),
            "upload" if attachments.is_upload(home, id) else "image",
            self._size_of(digest),
            self._use(users),
            user.id if user else None,
            user.title if user else None,
            len({each.id for each in users}),
        )

    def _seniority(self, user: User) -> tuple[bool, float, str]:
        session = self._catalog.by_id.get(user.id)
        return bool(user.item), session.created if session else float("inf"), user.id


def _user(session: Session) -> User:
    return User(session.id, session.label or session.title)


def _user_in_trash(item: Item) -> User:
    return User(item.subject.id, item.subject.label or item.subject.title, item.key)


def _logs_at(path: str) -> list[str]:
    """The log itself, or those in a folder."""
    if os.path.isfile(path):
        return [path]
    with suppress(OSError), os.scandir(path) as entries:
        return [it.path for it in entries if log_format(it.name) is not None and it.is_file(follow_symlinks=False)]
    return []
