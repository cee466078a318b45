"""The page's methods for exporting, and for reading and making a backup. Importing is a verb like any other."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from dshkeep.dsh.home import absolute
from dshkeep.dsh.stores import WORKSPACE, Stores
from dshkeep.engine import transfers
from dshkeep.engine.store import Memory, Store
from dshkeep.errors import Mention, Problem
from dshkeep.operations.carry.backup.backup import back_up
from dshkeep.operations.carry.export import Export, Exported, export
from dshkeep.operations.carry.sources import opened
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.common.survey import SessionInfo
from dshkeep.operations.images.pictures import Picture, picture
from dshkeep.operations.read.cat import Cat, conversation
from dshkeep.operations.read.pages import Read, read_page
from dshkeep.operations.secrets.scan import Finding
from dshkeep.operations.sessions.ls import list_sessions
from dshkeep.present import markdown
from dshkeep.present.backup import BackupDocument, backup_document
from dshkeep.present.problems import Remark, describe
from dshkeep.server.call import Call
from dshkeep.server.reading import Markdown, Reading

_LONGEST_NAME = 60


class Packing(Struct):
    ids: Annotated[tuple[str, ...], Meta(min_length=1)]
    transfer: str
    redact: bool = False


class Packed(Struct):
    name: str
    """For the download."""
    bytes: int
    sessions: int
    scratch: list[str]
    warnings: list[Remark]
    skipped: list[Remark]
    remarks: list[Remark]


class OfBackup(Struct):
    backup: str


class OfBackupSession(OfBackup):
    session: str


class OfBackupPicture(OfBackup):
    attachment: str
    size: Literal["thumb", "full"]


class ReadBackup(Read, frozen=True, kw_only=True):
    backup: str


class BackupSession(SessionInfo):
    parent_title: str | None
    """Only a subagent has one."""
    here: bool
    """This home has a session with its id."""


def pack(call: Call, params: Packing) -> Packed:
    call.store.refresh(thoroughly=True)
    with transfers.filling(call.store.home, call.store.disk, params.transfer) as target:
        done = export(call.store, Export(params.ids, redact=params.redact), target)
    taken_out = [Problem("secrets-taken-out", count=done.redacted)] * params.redact
    titles = {each.id: each.title for each in done.sessions} if len({each.id for each in done.scratch}) > 1 else {}
    return Packed(
        name=_file_name(done, params.ids),
        bytes=done.bytes,
        sessions=len(done.sessions),
        scratch=[" · ".join(filter(None, (titles.get(each.id), each.path))) for each in done.scratch],
        warnings=list(map(describe, (*map(_warning, done.secrets), *done.uncleaned))),
        skipped=list(map(describe, done.incomplete)),
        remarks=[*map(describe, (*taken_out, *done.remarks)), *call.remarks()],
    )


def _file_name(done: Exported, ids: tuple[str, ...]) -> str:
    """The report's titles have their secrets masked. The browser replaces what its system forbids in a name."""
    title = next((each.title for each in done.sessions if (each.id,) == ids), None)
    stem = re.sub(r"\s+", " ", title or "")[:_LONGEST_NAME].strip(" .")
    return f"{stem or time.strftime('dsh-sessions-%Y-%m-%d')}.zip"


def _warning(secret: Finding) -> Problem:
    holders = {each.id: Mention(each.id, each.title) for each in secret.where if each.id}
    if not holders:
        return Problem("likely-secret", name=secret.masked)
    return Problem("likely-secret-in", name=secret.masked, sessions=list(holders.values()))


def workspaces(call: Call) -> list[str]:
    lists = Stores(call.store.home.storages).lists
    return sorted(filter(os.path.isdir, (name.removeprefix(WORKSPACE) for name in lists if name.startswith(WORKSPACE))))


def full_path(call: Call, params: OfBackup) -> str:
    return _full(params.backup)


def _full(typed: str) -> str:
    """The page has no current folder for a relative path to start from."""
    if not os.path.isabs(os.path.expanduser(typed.strip())):
        raise Problem("not-a-full-path", path=typed, lasting=True)
    return str(absolute(typed.strip()))


def back_up_to(call: Call, params: OfBackup) -> BackupDocument:
    return backup_document(back_up(call.store, _full(params.backup)))


@lru_cache(maxsize=1)
def _memory_of(sessions: Path) -> Memory:
    """Spares each page of a conversation a scan of the whole backup."""
    return Memory()


@contextmanager
def _backup(call: Call, typed: str) -> Iterator[Store]:
    with opened(call.store, _full(typed)) as backup:
        backup.memory = _memory_of(backup.home.sessions)
        yield backup


def list_backup(call: Call, params: OfBackup) -> list[BackupSession]:
    here = call.store.catalog.by_id
    with _backup(call, params.backup) as backup:
        backup.refresh(thoroughly=True)
        infos = list_sessions(backup, Filters())
    titles = {info.id: info.label or info.title for info in infos}
    return [
        BackupSession(
            **structs.asdict(info),
            parent_title=titles.get(info.parent or "") if info.kind in ("subagent", "teammate") else None,
            here=info.id in here,
        )
        for info in infos
    ]


def read_backup(call: Call, params: ReadBackup) -> Reading:
    with _backup(call, params.backup) as backup:
        return Reading(**structs.asdict(read_page(backup, params)), remarks=call.remarks())


def backup_markdown(call: Call, params: OfBackupSession) -> Markdown:
    with _backup(call, params.backup) as backup, conversation(backup, Cat(params.session)) as (about, messages):
        text = markdown.whole(about, messages)
    return Markdown(text, call.remarks())


def backup_picture(call: Call, params: OfBackupPicture) -> Picture:
    with _backup(call, params.backup) as backup:
        return picture(backup.home, params.attachment, thumbnail=params.size == "thumb")
