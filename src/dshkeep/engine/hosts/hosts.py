"""The only place that knows whether DSH is running: what it holds open, and how to make it let go."""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from dshkeep.dsh.home import Home, absolute
from dshkeep.dsh.lock import is_live, live_ids
from dshkeep.dsh.session import Session
from dshkeep.engine.hosts.adapter import Adapter, Claim, Resident, Settings, connect
from dshkeep.errors import Problem

_OPENING_SECONDS = 3


class Hosts:
    def __init__(self, home: Home, sessions: Callable[[], list[Session]], tell: Callable[[Problem], None]) -> None:
        self._home, self._sessions, self._tell = home, sessions, tell
        self._mute: set[Adapter] = set()
        self._stuck_open: dict[str, Problem] = {}
        """Sessions that their host has failed to unload. It is not asked again, so that a rollback can go on."""
        self._is_changing = False
        self._paused: set[Adapter] = set()
        self._pids_at_pause: set[int] | None = None
        self.report_lapse = tell
        """Receives each failure to show DSH what has changed on the disk."""

    @cached_property
    def connected(self) -> list[Adapter]:
        return list(connect(self._home))

    @cached_property
    def _on_our_stores(self) -> list[Adapter]:
        ours = os.path.realpath(self._home.storages)

        def storages(adapter: Adapter) -> str:
            roots = adapter.hello.roots
            return os.path.realpath(absolute(roots.storages or os.path.join(roots.home, "storages")))

        return [adapter for adapter in self.connected if storages(adapter) == ours]

    @property
    def managed(self) -> list[Adapter]:
        """The hosts on our stores whose plugin can do what we ask."""
        return [adapter for adapter in self._on_our_stores if adapter.hello.is_capable and adapter not in self._mute]

    @cached_property
    def _held(self) -> dict[str, tuple[Adapter, Resident]]:
        held: dict[str, tuple[Adapter, Resident]] = {}
        for adapter in self.managed:
            try:
                held |= {each.id: (adapter, each) for each in adapter.ask("residents", list[Resident])}
            except Problem as problem:
                self._mute.add(adapter)  # From here on it counts as a DSH without the plugin.
                self._tell(problem)
        return held

    @cached_property
    def is_sandboxed(self) -> bool:
        """Whether we run where DSH may be hidden from us: its own shell sees no other process, and cannot write."""
        if self.connected or not ("DSH_SHELL" in os.environ or any(self._home.state.glob("hosts/*.json"))):
            return False
        probe = (self._home.state if self._home.state.is_dir() else self._home.root) / f".writable-{os.getpid()}"
        try:
            probe.touch()
            probe.unlink()
        except OSError as error:
            return error.errno in (errno.EROFS, errno.EACCES, errno.EPERM)
        return False

    def require(self, feature: str) -> None:
        """Refuse unless the feature works on every host."""
        for adapter in self._on_our_stores:
            if refusal := adapter.hello.refusal(feature):
                raise refusal

    def refresh(self) -> None:
        self.__dict__.pop("_held", None)

    def disconnect(self) -> None:
        for adapter in self.__dict__.pop("connected", ()):
            adapter.close()
        self.__dict__.pop("_on_our_stores", None)
        self.refresh()

    def residents(self) -> dict[str, Resident]:
        return {id: resident for id, (_, resident) in self._held.items()}

    def holder(self, id: str) -> Adapter | None:
        return self._held[id][0] if id in self._held else None

    def waited_for(self, refusal: Problem) -> bool:
        """Whether a session was refused only because a host of ours was opening it: DSH takes the lock first."""
        if refusal.code != "session-live" or not self.managed or self.unmanaged_pids():
            return False
        deadline = time.monotonic() + _OPENING_SECONDS
        while refusal.details["id"] not in self._held and time.monotonic() < deadline:
            time.sleep(0.05)
            self.refresh()
        return refusal.details["id"] in self._held

    def live(self) -> set[str]:
        return live_ids(self._sessions())

    def unmanaged_pids(self) -> set[int]:
        from dshkeep.dsh.processes import running_hosts

        reported = {adapter.hello.pid for adapter in self._on_our_stores}
        running = running_hosts(self._home, reported) | reported
        return running - {adapter.hello.pid for adapter in self.managed}

    def any_unmanaged(self, but: str | None = None) -> bool:
        """Whether some DSH would overwrite the stores from a memory that we cannot reach. We hold the lock of `but`."""
        if (live := self.live() - {but}) - self._held.keys():
            self.refresh()  # It may have been opened a moment ago.
        return bool(live - self._held.keys() or self.unmanaged_pids())

    def unlogged(self) -> tuple[list[Claim], bool]:
        """What the hosts claim, and whether that is all. While `changing`, they store nothing after they have said."""
        claims, is_complete = list[Claim](), not self.any_unmanaged()
        if self._is_changing and self._pids_at_pause is None:
            self._pids_at_pause = self._pids()
        shape: Any = list[Claim] | None
        for adapter in self.connected:
            told = None
            if not adapter.hello.refusal("free-attachments"):
                with suppress(Problem):  # As from an older plugin.
                    told = adapter.ask("unlogged", shape, pause=self._is_changing)
                    self._paused |= {adapter} if self._is_changing else set()
            claims += told or ()
            is_complete &= told is not None
        return claims, is_complete

    def _pids(self) -> set[int]:
        return self.unmanaged_pids() | {adapter.hello.pid for adapter in self.connected}

    def has_pause_held(self) -> bool:
        """False if a DSH may have stored something since `unlogged`: it has started, or has dropped our connection."""
        try:
            for adapter in self._paused:
                adapter.call("unlogged", pause=True)
        except Problem:
            return False
        return self._pids_at_pause is None or self._pids() <= self._pids_at_pause

    @contextmanager
    def changing(self) -> Iterator[None]:
        """For the time from the last planning of a change to its end."""
        self._is_changing = True
        try:
            yield
        finally:
            paused, self._paused, self._pids_at_pause, self._is_changing = self._paused, set(), None, False
            for adapter in paused:
                with suppress(Problem):  # A host also resumes when the connection ends.
                    adapter.call("resumeStoring")

    def release(self, ids: Collection[str], *, stop: bool, archivable: Collection[str]) -> None:
        for adapter in self.managed:
            if held := [id for id in ids if self.holder(id) is adapter]:
                adapter.call("release", ids=held, stop=stop, archivable=list(archivable))
        self.refresh()

    def forget(self, ids: Collection[str], *, keep_cache: bool) -> None:
        if not ids:
            return
        for adapter in self.managed:
            adapter.call("forget", ids=list(ids), keepCache=keep_cache)

    def announce(self, ids: Collection[str]) -> None:
        if not ids:
            return
        for adapter in self.managed:
            self._show(adapter, "announce", caches={id: self._cache_of(id) for id in ids})

    def _show(self, adapter: Adapter, method: str, **params: object) -> None:
        """The disk is right by now, so a host that fails to take it in undoes nothing."""
        try:
            adapter.call(method, **params)
        except Problem as problem:
            self.report_lapse(Problem("host-behind", cause=problem.details.get("cause", problem.code)))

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
        named = {"id": session.id, "title": session.title}
        if (holder := self.holder(session.id)) is None:
            return self.live_refusal(session)
        if work := self.residents()[session.id].work:
            return Problem("session-working", **named, work=work)
        feature = "delete-subagents" if session.is_subagent else "edit-open"
        return holder.hello.refusal(feature, **named) or self._stuck_open.get(session.id)

    def live_refusal(self, session: Session) -> Problem | None:
        """For a session that no host of ours holds: why it is out of reach, if it is."""
        if not is_live(session.folder):
            return None
        named = {"id": session.id, "title": session.title}
        if self.is_sandboxed:
            return Problem("sandboxed", **named)
        refusals = (adapter.hello.refusal("stores", **named) for adapter in self._on_our_stores)
        return next(filter(None, refusals), Problem("session-live", **named))

    @contextmanager
    def unloaded(self, session: Session) -> Iterator[bool]:
        """Have DSH let go of an idle session, and take it in again afterwards. Yields whether it was open."""
        self.refresh()
        if refusal := self.edit_refusal(session):
            # To a caller that can wait, what this DSH lacks is one more reason to try again later.
            is_lack = refusal.code in ("internal-missing", "plugin-outdated")
            raise Problem("host-failed", cause=refusal) if is_lack else refusal
        if holder := self.holder(session.id):
            try:
                holder.call("unload", id=session.id)
            except Problem as problem:
                if problem.code != "session-working":
                    self._stuck_open[session.id] = Problem(problem.code, **problem.details | {"id": session.id})
                raise
        try:
            yield holder is not None
        finally:
            self.refresh()
            for adapter in self.managed:
                self._show(adapter, "reload", id=session.id, cache=self._cache_of(session.id))
