"""Replacing a session's log with an edited one: under DSH's lock, validated first, in one step."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Any

from dshkeep.dsh import cache
from dshkeep.dsh.home import EDITABLE_FORMATS
from dshkeep.dsh.log import outline
from dshkeep.dsh.log.rewrite import Change, filler, rewritten
from dshkeep.dsh.log.validation import validate
from dshkeep.dsh.session import Session, read_session
from dshkeep.engine.disk import staged_name
from dshkeep.engine.steps import holding
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem


@contextmanager
def unloadable(session: Session) -> Iterator[None]:
    """Turns a complaint about the log's bytes or rows into a refusal."""
    try:
        yield
    except ValueError as error:
        raise Problem("log-invalid", id=session.id, title=session.title, cause=str(error)) from None


def session_of(store: Store, item: Item) -> Session | None:
    """The session whose log an item edited, if it is still there."""
    session = store.catalog.by_id.get(item.subject.id)
    is_same = session and session.created == item.subject.created and session.format in EDITABLE_FORMATS
    return session if is_same else None


class Editor:
    """A session whose lock we hold."""

    def __init__(self, store: Store, session: Session, was_open: bool) -> None:
        self.session = session
        self.path = Path(session.log_path or "")
        self._store = store
        self._was_open = was_open

    def replace(self, changes: Mapping[int, Change], count: int, appended: Sequence[bytes] = ()) -> None:
        """Change rows of the log, which has `count` of them."""
        if self._was_open:
            # An open tab takes in a session again only if its newest seq has risen.
            last = count + len(appended) - sum(line is None for line in changes.values())
            appended = [*appended, filler("edited", last, time.time_ns() // 1_000_000)]
        disk = self._store.disk
        with FileIO(self.path) as log:
            staged = disk.stage(self.path, rewritten(log, changes, appended))
        try:
            with FileIO(staged) as log, unloadable(self.session):
                validate(log)
        except Problem:
            disk.remove(staged)
            raise
        disk.publish(staged, self.path)
        disk.sync()

    def is_sound(self) -> bool:
        with suppress(ValueError), FileIO(self.path) as log:
            return bool(validate(log))
        return False

    def recache(self, edit: Callable[[dict[str, Any]], None]) -> None:
        """DSH's cache does not notice a rewrite, and without one the session is listed untitled."""
        if (cached := self._store.home.cache_of(self.session.id)) and cache.is_newer(cached):
            self._store.disk.remove(cached)
        for path, content in cache.edited(cached, edit):
            self._store.disk.write(path, content)
        self._store.disk.sync()


@contextmanager
def editing(store: Store, session: Session) -> Iterator[Editor]:
    if refusal := session.refusal:
        raise refusal
    with store.hosts.unloaded(session) as was_open:
        store.disk.sweep(Path(session.folder))
        if cached := store.home.cache_of(session.id):
            store.disk.remove(staged_name(cached))
        session = read_session(session.folder, str(store.home.caches))
        try:
            with holding([session]):
                yield Editor(store, session, was_open)
        finally:
            store.refresh(session)
            outline.forget()
