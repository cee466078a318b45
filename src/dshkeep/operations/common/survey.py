"""All that is known about each session: its folder, its other files, and what the stores and the locks say."""

from __future__ import annotations

from datetime import datetime
from functools import cached_property

from msgspec import Struct

from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import ARCHIVED, PINNED, Stores
from dshkeep.dsh.times import moment
from dshkeep.engine.catalog import Leftover, SessionKind
from dshkeep.engine.hosts.adapter import Resident
from dshkeep.engine.store import Store
from dshkeep.engine.store_edits import current_stores
from dshkeep.engine.trash import Subject
from dshkeep.errors import Problem
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.inventory.attached import Attached
from dshkeep.operations.inventory.holdings import Inventory


class SessionInfo(Struct, gc=False):
    id: str
    title: str | None
    kind: SessionKind
    parent: str | None
    workspace: str | None
    bytes: int
    files: int
    created: datetime
    last_active: datetime
    pinned: bool
    archived: bool
    live: bool
    busy: bool
    leftover: Leftover | None
    problem: str | None
    cause: str | None
    label: str | None
    mode: str | None
    format: int | None
    path: str
    attachment_bytes: int
    """Of the images and uploads that only it uses, with its subagents. `bytes` includes them."""
    shared_bytes: int
    """Of those that it shares with another session. `bytes` leaves them out."""


class Survey:
    """Each source is read when first needed, and once."""

    def __init__(self, store: Store, *, lenient: bool = False) -> None:
        self.store = store
        self.catalog = store.catalog
        self._lenient = lenient
        for remark in self.catalog.remarks:
            store.tell(remark)

    @cached_property
    def ids(self) -> Ids:
        return Ids(self.catalog.by_id)

    def find(self, typed: str) -> Session:
        return self.catalog.by_id[self.ids.resolve(typed)]

    @cached_property
    def stores(self) -> Stores:
        stores = current_stores(self.store)
        for problem in stores.unknown():
            self.store.tell(problem)
        return stores

    @cached_property
    def _lists(self) -> dict[str, list[str]]:
        try:
            return self.stores.lists
        except Problem as problem:
            if not self._lenient:
                raise
            self.store.tell(problem)
            return {PINNED: [], ARCHIVED: []}

    @cached_property
    def pinned(self) -> set[str]:
        return set(self._lists[PINNED])

    @cached_property
    def archived(self) -> set[str]:
        return set(self._lists[ARCHIVED])

    @cached_property
    def live(self) -> set[str]:
        return self.store.hosts.live()

    @cached_property
    def residents(self) -> dict[str, Resident]:
        return self.store.hosts.residents()

    @cached_property
    def busy(self) -> set[str]:
        return {id for id, resident in self.residents.items() if resident.work}

    @cached_property
    def out_of_reach(self) -> set[str]:
        """Open in a DSH that we cannot ask."""
        return self.live - self.residents.keys()

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.store)

    @cached_property
    def attached(self) -> Attached:
        return Attached(self.store, self.inventory.temp)

    def leftover(self, session: Session) -> Leftover | None:
        # A new session has no log until its first message.
        return None if session.problem == "no-log" and session.id in self.live else self.catalog.leftover(session)

    def subject(self, session: Session) -> Subject:
        kind, times = self.catalog.kind(session), (session.created, session.last_active)
        return Subject(
            session.id, session.title, kind, session.parent, session.cwd, *times, session.seeded, session.label
        )

    def info(self, session: Session) -> SessionInfo:
        id, inventory = session.id, self.inventory
        spills, (own, shared) = inventory.temp.by_session.get(id, ()), self.attached.sizes
        cache_sizes, cache_counts = inventory.cache_totals
        is_live = id in self.live
        # With one id in two folders, one of them takes what they share.
        attached = own[id] if id in own and self.catalog.by_id[id] is session else 0
        return SessionInfo(
            id,
            session.title,
            self.catalog.kind(session),
            session.parent,
            session.cwd,
            session.size + attached + cache_sizes.get(id, 0) + (sum(file.size for file in spills) if spills else 0),
            session.files + cache_counts.get(id, 0) + len(spills),
            moment(session.created),
            moment(session.last_active),
            id in self.pinned,
            id in self.archived,
            is_live,
            is_live and id in self.busy,
            self.leftover(session) if session.problem or session.is_subagent else None,
            None if session.problem == "no-log" and is_live else session.problem,
            session.cause,
            session.label,
            session.mode,
            session.format,
            session.folder,
            attached,
            shared.get(id, 0),
        )
