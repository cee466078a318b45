"""`upload ls`: the files that were attached to a session's messages."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from io import FileIO
from pathlib import Path

from msgspec import Struct

from dshkeep.dsh import attachments
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import lines_with, read_json
from dshkeep.dsh.session import Session
from dshkeep.dsh.times import moment
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.images.ls import fresh
from dshkeep.operations.inventory.citations import citations


class Upload(Struct):
    number: int
    name: str
    attachment: str
    bytes: int
    time: datetime
    stored: bool


class ListedUpload(Upload):
    shared_with: list[str]
    """The other sessions, present or trashed, that have the same bytes."""


def list_uploads(store: Store, typed: str) -> list[ListedUpload]:
    session = fresh(store, typed)
    uploads = uploads_of(store, session)
    users = citations(store, {upload.attachment for upload in uploads}).users if uploads else {}
    return [
        ListedUpload(
            *(each.number, each.name, each.attachment, each.bytes, each.time, each.stored),
            shared_with=sorted({user.id for user in users.get(each.attachment, ())} - {session.id}),
        )
        for each in uploads
    ]


def uploads_of(store: Store, session: Session) -> list[Upload]:
    """Oldest first. The same bytes under the same name are one upload, however often they were sent."""
    if refusal := session.refusal:
        raise refusal
    found: dict[tuple[str, str], Upload] = {}
    try:
        for id, name, size, time in _file_blocks(session.log_path):
            if (id, name) not in found:
                found[id, name] = Upload(len(found) + 1, name, id, size, moment(time), _is_stored(store, id, name))
    except (OSError, ValueError) as error:
        raise Problem("uploads-unreadable", id=session.id, title=session.title, cause=cause_of(error)) from None
    return list(found.values())


def stored_name(store: Store, id: str, name: str) -> Path | None:
    """Found among the stored files: a name from a log is never joined to a path."""
    paths, key = attachments.names_of(store.home, id), attachments.name_key(id, name)
    alike = [path for path in paths if attachments.name_key(id, path.name) == key]
    return next((path for path in alike if path.name == name), alike[0] if alike else None)


def _is_stored(store: Store, id: str, name: str) -> bool:
    """Bytes that have outlived all their names still take room."""
    is_nameless = attachments.is_upload(store.home, id) and not attachments.names_of(store.home, id)
    return is_nameless or stored_name(store, id, name) is not None


def _file_blocks(log_path: str | None) -> Iterator[tuple[str, str, int, int]]:
    if not log_path:
        return
    with FileIO(log_path) as log:
        for line in (line for chunk in frames.chunks(log) for line in lines_with(chunk, b'"type":"file"')):
            row = read_json(line)
            # A message that is still queued lies in the row that queued it.
            with suppress(KeyError, TypeError, AttributeError):
                for message in row["data"].get("inserted") or [row["data"].get("message") or row["data"]]:
                    for file in (block["attachment"] for block in message["content"] if block["type"] == "file"):
                        yield str(file["attachmentId"]), str(file["name"]), int(file["bytes"]), int(row["time"])
