"""The only place that knows whether DSH is running: what it holds open, and how to make it let go."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from dshkeep.dsh.home import absolute
from dshkeep.dsh.lock import is_live, live_ids
from dshkeep.dsh.session import Session
from dshkeep.engine.adapter import Adapter, Resident, Settings, connect
from dshkeep.errors import Problem

if TYPE_CHECKING:
    from dshkeep.engine.store import Store


class Hosts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._home = store.home

    @cached_property
    def connected(self) -> list[Adapter]:
        return list(connect(self._home))

    @cached_property
    def managed(self) -> list[Adapter]:
        """The hosts on our stores whose plugin can do what we ask."""
        ours = os.path.realpath(self._home.storages)

        def storages(adapter: Adapter) -> str:
            roots = adapter.hello.roots
            return os.path.realpath(absolute(roots.storages or os.path.join(roots.home, "storages")))

        return [adapter for adapter in self.connected if adapter.hello.is_capable and storages(adapter) == ours]

    @cached_property
    def _held(self) -> dict[str, tuple[Adapter, Resident]]:
        return {
            each.id: (adapter, each) for adapter in self.managed for each in adapter.ask("residents", list[Resident])
        }

    def refresh(self) -> None:
        self.__dict__.pop("_held", None)

    def disconnect(self) -> None:
        for adapter in self.__dict__.pop("connected", ()):
            adapter.close()
        self.__dict__.pop("managed", None)
        self.refresh()

    def residents(self) -> dict[str, Resident]:
        return {id: resident for id, (_, resident) in self._held.items()}

    def holder(self, id: str) -> Adapter | None:
        return self._held[id][0] if id in self._held else None

    def live(self) -> set[str]:
        return live_ids(self._store.catalog.sessions)

    def unmanaged_pids(self) -> set[int]:
        from dshkeep.dsh.processes import running_hosts

        return running_hosts(self._home) - {adapter.hello.pid for adapter in self.managed}

    def any_unmanaged(self, but: str | None = None) -> bool:
        """Whether some DSH would overwrite the stores from a memory that we cannot reach. We hold the lock of `but`."""
        if (live := self.live() - {but}) - self._held.keys():
            self.refresh()  # It may have been opened a moment ago.
        return bool(live - self._held.keys() or self.unmanaged_pids())

    def release(self, ids: Collection[str], *, stop: bool) -> None:
        for adapter in self.managed:
            if held := [id for id in ids if self.holder(id) is adapter]:
                adapter.call("release", ids=held, stop=stop)
        self.refresh()

    def forget(self, ids: Collection[str], *, keep_cache: bool) -> None:
        for adapter in self.managed if ids else ():
            adapter.call("forget", ids=list(ids), keepCache=keep_cache)

    def announce(self, ids: Collection[str]) -> None:
        for adapter in self.managed if ids else ():
            adapter.call("announce", caches={id: self._cache_of(id) for id in ids})

    def alert_tabs(self, *, repaired: bool) -> None:
        for adapter in self.managed:
            with suppress(Problem):
                adapter.call("alertTabs", repaired=repaired)

    def settings(self) -> Settings:
        """The plugin's, if it is running; else the defaults."""
        return self.managed[0].hello.settings if self.managed else Settings()

    def _cache_of(self, id: str) -> str | None:
        return str(path) if (path := self._home.cache_of(id)) and path.is_file() else None

    def edit_refusal(self, session: Session) -> Problem | None:
        """Why the session's log cannot be edited now."""
        if resident := self.residents().get(session.id):
            working = Problem("session-working", id=session.id, title=session.title, work=resident.work)
            return working if resident.work else None
        return Problem("session-live", id=session.id, title=session.title) if is_live(session.folder) else None

    @contextmanager
    def unloaded(self, session: Session) -> Iterator[bool]:
        """Have DSH let go of an idle session, and take it in again afterwards. Yields whether it was open."""
        self.refresh()
        if refusal := self.edit_refusal(session):
            raise refusal
        if holder := self.holder(session.id):
            holder.call("unload", id=session.id)
        try:
            yield holder is not None
        finally:
            self.refresh()
            for adapter in self.managed:
                adapter.call("reload", id=session.id, cache=self._cache_of(session.id))
