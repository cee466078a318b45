"""`restart` and `shutdown`. The plugin does them; this asks it, and watches until they are done."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil
from msgspec import Struct

from dshkeep.engine.hosts.adapter import Adapter, Work
from dshkeep.engine.store import Store
from dshkeep.errors import Problem

_POLL_SECONDS = 0.05
_RETURN_PATIENCE_SECONDS = 120


class Busy(Struct):
    id: str
    work: list[Work]
    title: str | None = None


class Failure(Struct):
    code: str
    details: dict[str, Any]


class Power(Struct):
    boot: str
    ready: bool
    pid: int
    phase: str
    same_process: bool
    running: list[Busy]
    wait_minutes: float
    seconds_left: int | None = None
    failure: Failure | None = None
    held: int = 0
    """How many stopped sessions have queued messages."""


def choose_host(store: Store, profile: str | None = None, pid: int | None = None) -> Adapter:
    hosts = [
        adapter
        for adapter in store.hosts.connected
        if (profile is None or adapter.hello.profile == profile.strip()) and pid in (None, adapter.hello.pid)
    ]
    if len(hosts) > 1:
        raise Problem("several-hosts", candidates=[f"{each.hello.pid} ({each.hello.profile})" for each in hosts])
    if not hosts:
        if store.hosts.is_sandboxed:
            raise Problem("sandboxed")
        unreachable = store.hosts.unmanaged_pids() - {adapter.hello.pid for adapter in store.hosts.connected}
        raise Problem("host-without-plugin" if unreachable else "no-host")
    if "restart" not in hosts[0].hello.components:
        raise Problem("component-off", name="restart")
    return hosts[0]


def titled(store: Store, running: list[Busy]) -> list[Busy]:
    for each in running:
        if session := store.catalog.by_id.get(each.id):
            store.refresh(session)
    for each in running:
        if session := store.catalog.by_id.get(each.id):
            each.title = session.label or session.title
    return running


def power_of(store: Store, host: Adapter) -> Power:
    if refusal := host.hello.refusal("shutdown"):  # A restart needs more, which the host checks as it admits one.
        raise refusal
    power = host.ask("power", Power)
    titled(store, power.running)
    return power


def restart(store: Store, host: Adapter, reason: str, *, now: bool, waiting: Callable[[Power], None]) -> Power:
    """Returns the new host's state. Ctrl-C before the restart has begun cancels it."""
    try:
        power = host.ask("restart", Power, reason=reason, now=now)
        while power.phase != "idle":
            waiting(power)
            time.sleep(_POLL_SECONDS)
            try:
                power = host.ask("power", Power)
            except Problem:
                return _next_boot(store, host, power)
    except KeyboardInterrupt:
        store.hosts.disconnect()  # An answer may be left in the channel.
        with suppress(Problem):
            choose_host(store, pid=host.hello.pid).call("cancel")
        raise
    raise Problem(power.failure.code, **power.failure.details) if power.failure else Problem("restart-cancelled")


def _next_boot(store: Store, old: Adapter, before: Power) -> Power:
    others = {adapter.hello.pid for adapter in store.hosts.connected} - {before.pid}
    deadline = time.monotonic() + _RETURN_PATIENCE_SECONDS
    while time.monotonic() < deadline and not (before.same_process and _has_exited(before.pid)):
        store.hosts.disconnect()
        for host in store.hosts.connected:
            if host.hello.pid not in others and host.hello.profile == old.hello.profile:
                with suppress(Problem):
                    if (power := host.ask("power", Power)).boot != before.boot and power.ready:
                        return power
        time.sleep(_POLL_SECONDS)
    raise Problem("did-not-return")


def shut_down(host: Adapter) -> None:
    host.call("shutdown")
    deadline = time.monotonic() + _RETURN_PATIENCE_SECONDS
    while not _has_exited(host.hello.pid):
        if time.monotonic() > deadline:
            raise Problem("did-not-stop", pid=host.hello.pid)
        time.sleep(_POLL_SECONDS)


def _has_exited(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
