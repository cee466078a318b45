"""Replacing a session's log with an edited one: under DSH's lock, validated first, in one step."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
from dshkeep.engine.disk import Disk, staged_name
from dshkeep.engine.steps.take import holding
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Subject
from dshkeep.errors import Problem


@contextmanager
def unloadable(session: Session | Subject) -> Iterator[None]:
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


def stage_log(disk: Disk, path: Path, content: Iterable[bytes], of: Session | Subject) -> tuple[Path, int]:
    """Write the next version of a log beside it, and refuse it unless DSH could load it. Also counts its rows."""
    staged = disk.stage(path, content)
    try:
        with FileIO(staged) as log, unloadable(of):
            return staged, validate(log).count
    except Problem:
        disk.remove(staged)
        raise


class LogEditor:
    """A session whose lock we hold."""

    def __init__(self, store: Store, session: Session, was_open: bool) -> None:
        self.session = session
        self.path = Path(session.log_path or "")
        self._store = store
        self._was_open = was_open

    def replace(self, changes: Mapping[int, Change], count: int, appended: Sequence[bytes] = ()) -> None:
        """Change rows of the log, which has `count` of them."""
        if self._was_open:
            # An open tab reloads a session only if the number of its last row has gone up.
            last = count + len(appended) - sum(line is None for line in changes.values())
            appended = [*appended, filler("edited", last, time.time_ns() // 1_000_000)]
        disk = self._store.disk
        with FileIO(self.path) as log:
            staged, _ = stage_log(disk, self.path, rewritten(log, changes, appended), self.session)
        disk.publish(staged, self.path)
        disk.sync()

    def is_sound(self) -> bool:
        with suppress(ValueError), FileIO(self.path) as log:
            return bool(validate(log))
        return False

    def recache(self, edit: Callable[[dict[str, Any]], None]) -> None:
        """Edit the rows of DSH's cache, which does not notice a rewrite. Dropping it would lose the title in lists."""
        if (cached := self._store.home.cache_of(self.session.id)) and cache.is_newer(cached):
            self._store.disk.remove(cached)
        for path, content in cache.edited(cached, edit):
            self._store.disk.write(path, content)
        self._store.disk.sync()


@contextmanager
def editing(store: Store, session: Session) -> Iterator[LogEditor]:
    if refusal := session.refusal:
        raise refusal
    with store.hosts.unloaded(session) as was_open:
        store.disk.sweep(Path(session.folder))
        if cached := store.home.cache_of(session.id):
            store.disk.remove(staged_name(cached))
        session = read_session(session.folder, str(store.home.caches))
        try:
            with holding([session]):
                yield LogEditor(store, session, was_open)
        finally:
            store.refresh(session)
            outline.forget()
