"""What we ask of the plugin inside one running DSH, and what it answers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.engine.hosts import features
from dshkeep.engine.hosts.channel import Channel
from dshkeep.engine.records import Record, read_record
from dshkeep.errors import Problem, cause_of

T = TypeVar("T")
_PATIENCE_SECONDS = 120
# The host gives up on a call first, so that its answer is not left in the channel.
_ANSWER_SECONDS = 10
_GREETING_PATIENCE_SECONDS = 15
_PROOF = re.compile(r"[0-9a-f-]{36}\.proof")
_Amount = Annotated[float, Meta(ge=0)]


class Settings(Struct, rename="camel", frozen=True):
    """The plugin's settings. `scripts/generate` gives DSH these names, defaults and ranges."""

    confirm_before_delete: bool = True
    stop_activity: bool = True
    block_active: bool = False
    clean_workspace_registry: bool = True
    clean_projection_cache: bool = True
    sessions_root: str = ""
    """Empty means the host's own, as for `storages_root`."""
    storages_root: str = ""
    restart_wait_minutes: _Amount = 10
    scratch_collect_minutes: _Amount = 30
    scratch_empty_minutes: _Amount = 5
    scratch_gone_hours: _Amount = 24
    retention: bool = False
    retain_subagent_days: _Amount = 30
    retain_archived_days: _Amount = 0
    retain_trash_days: _Amount = 0
    backup_folder: str = ""
    """Empty means no daily backup."""
    show_menu_item: bool = True
    show_manager: bool = True
    show_subagent_chip: bool = True


class Roots(Struct, frozen=True):
    home: str
    sessions: str | None = None
    storages: str | None = None


class Hello(Struct):
    pid: int
    profile: str | None
    dsh_version: str | None
    plugin_version: str
    components: list[str]
    internals: dict[str, bool]
    roots: Roots
    settings: Settings

    @property
    def is_outdated(self) -> bool:
        """A running DSH keeps the plugin that it started with, which may not understand what we ask."""
        return "agents.list" not in self.internals

    @property
    def is_capable(self) -> bool:
        return self.refusal("stores") is None

    def refusal(self, feature: str, **about: object) -> Problem | None:
        """Why the feature cannot work on this DSH."""
        if self.is_outdated and feature not in ("restart", "shutdown"):
            return Problem("plugin-outdated", **about)
        lacks = features.lacking(feature, self.internals)
        return Problem("internal-missing", **about, feature=feature, name=lacks) if lacks else None


class Work(Struct):
    kind: str
    label: str | None = None


class Resident(Struct):
    """A session that a host holds open. It is busy if it has any `work`."""

    id: str
    work: list[Work]
    queued: int = 0
    """How many of the user's messages wait in it. They stay in its log when it is unloaded."""
    mode: str | None = None
    team: list[str] = field(default_factory=list)


class Claim(Struct, frozen=True):
    """An attachment that a host has stored or reused, and not yet logged."""

    id: str
    name: str | None
    session: str | None


class _Address(Record):
    address: str


_read_address = jsonio.Reader(_Address)
_read_message = jsonio.Reader(dict[str, Any])


class Adapter:
    def __init__(self, home: Home, address: str) -> None:
        self._channel = Channel(address, _GREETING_PATIENCE_SECONDS)
        try:
            name = self._receive()["proof"]
            if not _PROOF.fullmatch(name):
                raise ValueError("the host named no proof")
            # Not through `Disk`: the file lives for a moment, and only shows that we may write here.
            (proof := home.state / "hosts" / name).touch(0o600, exist_ok=False)
            try:
                self.hello = self.ask("hello", Hello)
            finally:
                proof.unlink(missing_ok=True)
        except BaseException:
            self.close()
            raise
        self._channel.wait_up_to(_PATIENCE_SECONDS + _ANSWER_SECONDS)

    def close(self) -> None:
        self._channel.close()

    def _receive(self) -> dict[str, Any]:
        if not (line := self._channel.read_line()):
            raise ConnectionError("DSH closed the connection")
        return _read_message(line)

    def call(self, method: str, **params: object) -> Any:
        request = {"method": method, "params": params | {"patience": _PATIENCE_SECONDS}}
        try:
            self._channel.write_line(jsonio.encode(request))
            reply = self._receive()
        except (OSError, ValueError) as error:
            raise Problem("host-failed", cause=cause_of(error)) from None
        if refusal := reply.get("error"):
            raise Problem(refusal["code"], **refusal["details"])
        return reply["result"]

    def ask(self, method: str, shape: type[T], **params: object) -> T:
        try:
            return msgspec.convert(self.call(method, **params), shape)
        except msgspec.ValidationError as error:
            raise Problem("host-failed", cause=str(error)) from None


def connect(home: Home) -> Iterator[Adapter]:
    """The hosts that have announced themselves in this home, answer, and accept our proof."""
    for path in sorted(home.state.glob("hosts/*.json")):
        with suppress(OSError, ValueError, KeyError, Problem):
            if record := read_record(path, _read_address):
                yield Adapter(home, record.address)
