"""`status`: the hosts that run on this home, and what the plugin found in each."""

from __future__ import annotations

import importlib.metadata
import sys

from msgspec import Struct, field

from dshkeep.engine import pending
from dshkeep.engine.hosts import features
from dshkeep.engine.hosts.adapter import Adapter
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.carry.backup.report import BackupStatus, statuses
from dshkeep.operations.install.profiles import Profile, installed_profiles, missing_engines
from dshkeep.operations.scratch.isolation import Fencing, fences


class HostStatus(Struct):
    pid: int
    plugin: bool
    profile: str | None = None
    dsh_version: str | None = None
    plugin_version: str | None = None
    components: list[str] = field(default_factory=list)
    internals: dict[str, bool] = field(default_factory=dict)
    open_sessions: int = 0
    features: dict[str, list[str]] = field(default_factory=dict)
    """What each feature lacks on this DSH. It works if that is nothing."""
    plugin_outdated: bool = False


class Status(Struct):
    version: str
    python: str
    home: str
    sessions_root: str
    storages_root: str
    hosts: list[HostStatus]
    profiles: list[Profile]
    pending: int
    unfenced: list[Fencing]
    """Open sessions of isolated workspaces that can write elsewhere, or not at all."""
    sandboxed: bool
    """If so, a DSH may be running that `hosts` does not show."""
    missing_engines: dict[str, str]
    """By profile, the recorded engine that no longer exists."""
    page_needs: dict[str, list[str]]
    """What each feature needs of DSH's page, where only the page can look."""
    backups: list[BackupStatus]


def status(store: Store) -> Status:
    home, queue = store.home, pending.load(store.home)
    hosts, fencings, failures = _ask_hosts(store)
    if failures:
        store.hosts.disconnect()  # A host may have exited since it greeted us.
        hosts, fencings, failures = _ask_hosts(store)
    for failure in failures:
        store.tell(failure)
    engines = {str(each.details["profile"]): str(each.details["path"]) for each in missing_engines(home)}
    for host in (host for host in hosts if host.profile in engines and host.features):
        for name in features.THROUGH_THE_ENGINE:
            host.features[name].append("engine")
    silent = store.hosts.unmanaged_pids() - {host.pid for host in hosts}
    return Status(
        version=importlib.metadata.version("dshkeep"),
        python=sys.executable,
        home=str(home.root),
        sessions_root=str(home.sessions),
        storages_root=str(home.storages),
        hosts=[*hosts, *(HostStatus(pid, plugin=False) for pid in sorted(silent))],
        unfenced=[each for each in fencings if each.state not in ("off", "fenced")],
        profiles=installed_profiles(home),
        pending=sum(map(len, queue.marks.values())) + sum(map(len, queue.listings.values())),
        sandboxed=store.hosts.is_sandboxed,
        missing_engines=engines,
        page_needs=features.PAGE,
        backups=_backups(store),
    )


def _backups(store: Store) -> list[BackupStatus]:
    try:
        found = statuses(store.home, None)
    except Problem as problem:
        store.tell(problem)
        return []
    for failure in filter(None, (failure for _, failure in found)):
        store.tell(failure)
    return [each for each, _ in found]


def _ask_hosts(store: Store) -> tuple[list[HostStatus], list[Fencing], list[Problem]]:
    """A call that fails is listed as a lack of the features that need its answer."""
    failures: list[Problem] = []
    hosts = [_host(adapter, failures) for adapter in store.hosts.connected]
    try:
        return hosts, fences(store), failures
    except Problem as problem:
        for host in hosts:
            if "scratch" in host.components:
                host.features.setdefault("scratch", []).append("fences")
        return hosts, [], [*failures, problem]


def _host(adapter: Adapter, failures: list[Problem]) -> HostStatus:
    hello = adapter.hello
    versions = hello.dsh_version, hello.plugin_version
    host = HostStatus(hello.pid, True, hello.profile, *versions, hello.components, hello.internals)
    host.plugin_outdated = hello.is_outdated
    if not hello.is_outdated:
        host.features = {name: features.lacking(name, hello.internals) for name in features.HOST}
    if not host.features.get("stores"):
        try:
            host.open_sessions = len(adapter.call("residents"))
        except Problem as problem:
            failures.append(problem)
            for name, lacks in host.features.items():
                if set(features.HOST["stores"]) <= set(features.HOST[name]):
                    lacks.append("residents")
    return host
