"""A restart and a shutdown as changes. The plan of each is the state of the running DSH."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from dshkeep.engine.hosts.adapter import Adapter
from dshkeep.engine.store import Store
from dshkeep.operations.host.restart import Power, power_of, restart, shut_down
from dshkeep.present.change import Change


class Restarted(Struct):
    pid: int


class RestartChange(Change[Power, Restarted]):
    def __init__(self, store: Store, host: Adapter, reason: str, now: bool, waiting: Callable[[Power], None]) -> None:
        self.store, self._host, self._reason, self._now, self._waiting = store, host, reason, now, waiting

    def plan(self) -> Power:
        self._host.call("admit")
        return power_of(self.store, self._host)

    def apply(self, digest: str) -> Restarted:
        return Restarted(restart(self.store, self._host, self._reason, now=self._now, waiting=self._waiting).pid)


class ShutdownChange(Change[Power, None]):
    def __init__(self, store: Store, host: Adapter) -> None:
        self.store, self._host = store, host

    def plan(self) -> Power:
        return power_of(self.store, self._host)

    def apply(self, digest: str) -> None:
        shut_down(self._host)
