"""A log from anyone as it will be in this home: validated, in its new place, and unable to act by itself.

Every row keeps its position. Only those of `_REFITTED_TYPES` may get other bytes, and only rows that empty the queue
are appended. A goal needs nothing: DSH holds every goal that it loads until the user resumes it.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from itertools import islice
from pathlib import Path

from msgspec import Struct, field

from dshkeep.dsh.cache import Listed
from dshkeep.dsh.home import EDITABLE_FORMATS, NEWEST_KNOWN_FORMAT, Home, log_name, session_folder
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.course import STEP_TYPES
from dshkeep.dsh.log.older import OlderReplay
from dshkeep.dsh.log.rewrite import packed
from dshkeep.dsh.log.rows import Json, read_header, read_json, row_lines
from dshkeep.dsh.log.rules import MOST_ROWS, TOO_MANY_ROWS, need
from dshkeep.dsh.log.validation import Replay, check_header_frame
from dshkeep.dsh.profile.configuration import patched_rows
from dshkeep.engine.roots import ranked_profiles
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.jsonio import as_node_writes
from dshkeep.operations.carry.mapping import absolute_here, below

_PERMISSIONS = frozenset({"sandbox/mode", "permission/preset", "approval/policy"})
_FOLDERS = frozenset({"working-directory/change", "workspace-root/change"})
_NAMING_SESSIONS = {
    "session-log-deepseek/delivery-accepted": ("sessionId",),
    "subagent/catalog": ("childId",),
    "team/member": ("teamId", "id"),
    "team/task": ("teamId", "ownerId"),
    "team/message/queued": ("teamId", "senderId", "targetId"),
    "team/message/delivered": ("teamId", "targetId"),
}
_REFITTED_TYPES = _PERMISSIONS | _FOLDERS | frozenset(_NAMING_SESSIONS)
"""No such row is part of the conversation, so two copies of it may differ in their data."""

_SPLICE = "agent/inbox/spliced"
_DEFAULT_MODE = "workspace-write"
_READ_ONLY = "read-only"
_CONFINED_MODES = (_READ_ONLY, _DEFAULT_MODE)


class Fit(Struct, frozen=True):
    """What is asked for one log."""

    log: str
    cwd: str | None = None
    """Its workspace here. None keeps its own, as `mapping.absolute_here` spells it."""
    ids: dict[str, str] = field(default_factory=dict)
    """New ids by old ones, for this session and its relatives."""
    compressed: bool = True
    mode: str = _DEFAULT_MODE
    """What full access falls back to."""


class Arrival(Struct, omit_defaults=True):
    """What reading a log through has shown. It holds the title, so it is not for the journal."""

    fit: Fit
    fault: str | None = None
    """Why DSH would not load it. Nothing else is then of use."""
    header: Json = field(default_factory=dict)
    cache: str = ""
    """The text of its file in DSH's cache. The source's own is never used: DSH takes permissions from there too."""
    held: int = 0
    """How many waiting messages are taken off its queue. Their text stays in the log."""
    lowered: bool = False
    """Whether it had full access, or could write outside its workspace."""
    unknown: list[str] = field(default_factory=list)
    """The row types and members that only a newer DSH loads."""
    is_verbatim: bool = False
    changed: dict[int, bytes] = field(default_factory=dict)
    appended: list[bytes] = field(default_factory=list)
    rows: int = 0
    steps: int = 0
    size: int = 0
    inode: int = 0

    def path_in(self, home: Home) -> Path:
        folder = session_folder(home.sessions, self.header.get("cwd"), self.header["id"])
        return folder / log_name(self.header["version"], self.fit.compressed)


def is_compressing(store: Store) -> bool:
    """For `Fit.compressed`. DSH lists nothing in a home that has logs of both kinds."""
    return store.catalog.compressions != {False}


def default_mode(home: Home) -> str:
    """For `Fit.mode`: read-only if a profile starts its sessions so. Never full access, even if that is the default."""
    for profile in ranked_profiles(home):
        with suppress(ValueError):
            for row in patched_rows(home.root, profile, _READ_ONLY.encode()).values():
                match row:
                    case {"config": {"defaultPreset": mode}} | {"id": "sandbox-policy", "config": {"mode": mode}}:
                        if mode == _READ_ONLY:
                            return _READ_ONLY
    return _DEFAULT_MODE


def examine(fit: Fit) -> Arrival:
    try:
        with FileIO(fit.log) as log:
            return _read_through(fit, log)
    except (OSError, ValueError, MemoryError, RecursionError) as error:
        return Arrival(fit, cause_of(error))
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        return Arrival(fit, f"a row is not well formed ({error!r})")


def fitted(arrival: Arrival) -> Iterator[bytes]:
    """The log's bytes. Rows that a running DSH has added to the source since `examine` are left out."""
    assert arrival.fault is None
    with FileIO(arrival.fit.log) as log:
        status = os.fstat(log.fileno())
        if status.st_ino != arrival.inode or status.st_size < arrival.size:
            raise Problem("stale-plan")
        if arrival.is_verbatim:
            yield from frames.raw(log, frames.Span(0, arrival.size, True))
        else:
            yield from packed(_lines(arrival, log), arrival.fit.compressed)


def _lines(arrival: Arrival, log: FileIO) -> Iterator[bytes]:
    yield as_node_writes(arrival.header)
    for position, line in enumerate(islice(row_lines(log), arrival.rows)):
        yield arrival.changed.get(position) or line.removesuffix(b"\r")
    yield from arrival.appended


def _read_through(fit: Fit, log: FileIO) -> Arrival:
    status = os.fstat(log.fileno())
    need(read_header(log).version <= NEWEST_KNOWN_FORMAT, "it has a newer log format")
    was = read_json(first := frames.first_line(log))
    arrival = Arrival(fit, header=_header(was, fit), size=status.st_size, inode=status.st_ino)
    header = arrival.header
    replay = Replay(header) if header["version"] in EDITABLE_FORMATS else OlderReplay()
    listed, refitter, position = Listed(header), _Refitter(was.get("cwd"), arrival), -1
    for chunk in frames.chunks(log):
        for line in chunk[:-1].split(b"\n"):
            if position >= 0:
                row = read_json(line)
                if (kind := row["type"]) in _REFITTED_TYPES and (data := refitter(kind, row["data"])) != row["data"]:
                    row["data"] = data
                    arrival.changed[position] = as_node_writes(row)
                replay.accept(row)
                arrival.steps += kind in STEP_TYPES
                if kind in Listed.TYPES:
                    listed.take(row)
            position += 1
        need(position <= MOST_ROWS, TOO_MANY_ROWS)
    arrival.rows, arrival.cache = position, listed.record(replay.count - 1).decode()
    _empty_the_queue(arrival, replay)
    if isinstance(replay, Replay):
        replay.finish()
        arrival.unknown = sorted(replay.unknown)
    is_same = header == was and not (arrival.changed or arrival.appended or first.endswith(b"\r"))
    arrival.is_verbatim = is_same and _is_well_packed(log, status.st_size, fit.compressed)
    return arrival


def _header(was: Json, fit: Fit) -> Json:
    header = was | {key: fit.ids[was[key]] for key in ("id", "parentSession") if was.get(key) in fit.ids}
    need(header["id"], "the session has no id")
    if (cwd := fit.cwd or was.get("cwd")) is not None:
        header["cwd"] = cwd = absolute_here(cwd)
        need(os.path.isabs(cwd) and "\0" not in cwd, "its workspace is not an absolute path")
    return header


def _is_well_packed(log: FileIO, size: int, compressed: bool) -> bool:
    try:
        check_header_frame(log)
    except ValueError:
        return False
    return frames.is_compressed(log) == compressed and not frames.ends_torn(log) and log.seek(0, os.SEEK_END) == size


def _empty_the_queue(arrival: Arrival, replay: Replay | OlderReplay) -> None:
    """DSH would send what waits there along with the user's first prompt."""
    for target, waiting in replay.inbox.queues.items():
        if waiting:
            arrival.held += len(waiting)
            data = {"target": target, "start": 0, "removedCount": len(waiting), "inserted": [], "outcome": "canceled"}
            row = {"type": _SPLICE, "seq": replay.count, "time": time.time_ns() // 1_000_000, "data": data}
            replay.accept(row)
            arrival.appended.append(as_node_writes(row))


class _Refitter:
    """Gives a row's data as it is to be here.

    Permissions are lowered where they were granted. A row at the end would not reach a fork from an earlier turn.
    """

    def __init__(self, old_cwd: str | None, arrival: Arrival) -> None:
        self._old_cwd, self._arrival = old_cwd, arrival

    def __call__(self, kind: str, data: Json) -> Json:
        if kind in _PERMISSIONS:
            return self._confined(kind, data)
        if kind in _FOLDERS:
            return self._moved(kind, data)
        return self._renamed(data, _NAMING_SESSIONS[kind]) if self._arrival.fit.ids else data

    def _confined(self, kind: str, data: Json) -> Json:
        if kind == "approval/policy":
            # "never" refuses whatever needs approval. It comes with full access, and is every subagent's policy.
            stays = data["policy"] == "never" and (data.get("source") == "delegation" or not self._arrival.lowered)
            return data if stays else data | {"policy": "ask"}
        key = "mode" if kind == "sandbox/mode" else "preset"
        if data[key] in _CONFINED_MODES:
            return data
        self._arrival.lowered |= key == "mode" or data[key] in ("danger-full-access", "auto")
        return data | {key: self._arrival.fit.mode}

    def _moved(self, kind: str, data: Json) -> Json:
        old, new = self._old_cwd, self._arrival.header.get("cwd")
        if old and new and (rest := below(data["cwd"], old)) is not None:
            return data if old == new else data | {"cwd": os.path.join(new, *rest)}
        if kind == "working-directory/change":  # It grants nothing, and DSH leaves a folder that is not there.
            return data | {"cwd": absolute_here(data["cwd"])}
        need(new, "it sets a writable folder but has no workspace")
        self._arrival.lowered = True
        return data | {"cwd": new}

    def _renamed(self, data: Json, keys: tuple[str, ...]) -> Json:
        ids = self._arrival.fit.ids
        inner = {key: self._renamed(each, keys) for key, each in data.items() if isinstance(each, dict)}
        return data | inner | {key: ids[data[key]] for key in keys if data.get(key) in ids}
