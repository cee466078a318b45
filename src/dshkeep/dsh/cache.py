"""DSH's projection cache: one plain-text file per session, with its title and previews."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import Any

from msgspec import Struct

from dshkeep.dsh.log.rows import Header, read_json
from dshkeep.jsonio import Reader, as_node_writes, encode

_NEWEST_VERSION = 7


class _Identity(Struct, rename="camel", gc=False):
    created_at: int
    cwd: str | None = None
    format_version: int | None = None


class _Title(Struct, gc=False):
    seq: int
    val: str | None = None


class Descriptor(Struct, gc=False):
    mode: str | None = None
    label: str | None = None


class _SubagentState(Struct, gc=False):
    identity: Descriptor | None = None


class _Subagent(Struct, gc=False):
    val: _SubagentState | None = None


class _Member(Struct, gc=False):
    id: str


class _TeamState(Struct, gc=False):
    members: tuple[_Member, ...] = ()


class _Team(Struct, gc=False):
    val: _TeamState


class _Metadata(Struct, rename="camel", gc=False):
    last_prompt_at: int | None = None


class _Listed(Struct, gc=False):
    val: _Metadata | None = None


class Projections(Struct, rename="camel", gc=False):
    title: _Title
    subagent: _Subagent | None = None
    agent_team: _Team | None = None
    session_list_metadata: _Listed | None = None

    @property
    def last_prompt(self) -> int:
        listed = self.session_list_metadata
        return (listed.val.last_prompt_at or 0) if listed and listed.val else 0

    @property
    def descriptor(self) -> Descriptor | None:
        return self.subagent.val.identity if self.subagent and self.subagent.val else None

    @property
    def teammates(self) -> list[str]:
        return [member.id for member in self.agent_team.val.members] if self.agent_team else []


class CacheRecord(Struct, gc=False):
    identity: _Identity
    rows: Projections


class _File(Struct, gc=False):
    record: CacheRecord


_read_file = Reader(_File)


def read_cache(path: Path | str | None) -> CacheRecord | None:
    """None if the file is missing or unreadable."""
    with suppress(OSError, ValueError), FileIO(path or os.devnull) as file:
        return _read_file(file.readall()).record
    return None


def read_projections(folder: str, header: Header) -> Projections | None:
    """What the cache holds for this very log, or None if it is missing, unreadable or about another."""
    if os.path.basename(header.id) != header.id:
        return None
    if (record := read_cache(f"{folder}{os.sep}{header.id}.json")) is None:
        return None
    identity = record.identity
    same_log = identity.created_at == header.created_at and identity.cwd == header.cwd
    # A migration renumbers the rows, so seqs of another format mean nothing here.
    return record.rows if same_log and (identity.format_version or 0) == header.version else None


def is_newer(path: Path) -> bool:
    """Whether a DSH that we do not know wrote this cache file. Such a file is dropped, never rewritten."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return bool(read_json(path.read_bytes())["version"] > _NEWEST_VERSION)
    return False


def edited(path: Path | None, edit: Callable[[dict[str, Any]], None]) -> Iterator[tuple[Path, bytes]]:
    """The session's cache file with `edit` applied to its rows, if there is one and that changes it."""
    if path:
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            document = json.loads(before := path.read_bytes())
            edit(document["record"]["rows"])
            if document != json.loads(before):
                yield path, as_node_writes(document, indent=2) + b"\n" * before.endswith(b"\n")


class Listed:
    """Makes a cache file from a log's rows, with only what DSH lists a session by. DSH works out the rest."""

    TYPES = frozenset({"session/title", "turn/start", "user/message", "subagent/descriptor", "session/end-seed"})

    def __init__(self, header: dict[str, Any]) -> None:
        self._header = header
        self._title: str | None = None
        self._metadata: dict[str, Any] = {"blank": True, "lastPromptAt": None}
        self._subagent: dict[str, Any] = {}
        self._inherited = header.get("seedLength", 0)

    def take(self, row: dict[str, Any]) -> None:
        match row["type"], row["data"]:
            case "user/message", {"source": {"kind": "user"}}:
                self._metadata["lastPromptAt"] = row["time"]
            case "turn/start", _:
                self._metadata["blank"] = False
            case "session/title", {"title": str(title)}:
                self._title = title
            case "subagent/descriptor", data:
                identity = {key: data[key] for key in ("mode", "label") if key in data}
                self._subagent = {"identity": identity | {"seq": row["seq"]}}
            case "session/end-seed", {"inherited": True}:
                self._inherited = row["seq"]

    def record(self, last_seq: int) -> bytes:
        header = self._header
        identity: dict[str, Any] = {key: header[key] for key in ("createdAt", "cwd") if key in header}
        identity |= {
            "formatVersion": header["version"],
            "isSeeded": header.get("isSeeded", "seedLength" in header),
            "inheritedEventCount": self._inherited,
        }
        values = (
            ("title", 1, self._title),
            ("subagent", 2, self._subagent),
            ("sessionListMetadata", 1, self._metadata),
        )
        rows = {key: {"ver": version, "seq": last_seq, "val": value} for key, version, value in values}
        return encode({"version": _NEWEST_VERSION, "record": {"identity": identity, "rows": rows}}) + b"\n"
