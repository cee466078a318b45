"""What each log says of things outside itself, from one pass over every generation and over the trash."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import FileIO

from msgspec import Struct

from dshkeep.dsh.attachments import name_key
from dshkeep.dsh.home import NEWEST_KNOWN_FORMAT, log_format
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.notices import Notices, add_notices
from dshkeep.dsh.log.rows import lines_with, read_json
from dshkeep.engine.readings import Readings
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem

_ATTACHMENT = re.compile(rb'(sha256:[0-9a-f]{64})(?:", ?"(mediaType)"|", ?"name": ?("(?:[^"\\]|\\.)*"))?')
"""An id, with the key that follows it in an image's block, or the name that follows it in an upload's."""
_REFERENCE = "session-reference"


class Citer(Struct, frozen=True):
    id: str
    title: str | None = None
    item: str | None = None
    """Its key, if it is in the trash."""


class Mentions(Struct, array_like=True, gc=False):
    attachments: list[str]
    sessions: list[str]
    """Those that a message names with `@`, and so holds a copy of."""
    notices: Notices
    whole: bool
    """If not, there may be more of each."""
    names: list[str] = []
    """The `name_key` of each upload. A bare id, cited in some other way, stands for all its names."""


def mentions(store: Store, *, of_another_home: bool = False) -> list[tuple[Citer, Mentions]]:
    """What each log names outside itself. The results are remembered, for each home apart: do not change them."""
    home = store.home
    problems: list[Problem] = []
    # Most folders hold one log and no more, which spares listing them.
    plain = [each for each in store.catalog.sessions if not (each.has_other_files or each.problem)]
    listed = [(Citer(each.id, each.title), each.log_paths(), True) for each in plain]
    others = (each for each in store.catalog.sessions if each.has_other_files or each.problem)
    jobs = [(Citer(each.id, each.title), [each.folder]) for each in others]
    for item in store.trash.items(problems):
        jobs.append((Citer(item.subject.id, item.subject.title, item.key), list(log_slots(store, item))))
    unseen = [Citer(str(problem.details.get("path", store.trash.folder))) for problem in problems]
    unseen += [
        Citer(str(remark.details["path"])) for remark in store.catalog.remarks if remark.code != "other-sessions"
    ]
    # Attachments belong to the home, whichever folder of logs we were pointed at.
    for root in sorted({each.resolve() for each in (home.root / "sessions", *home.other_sessions)}):
        if root != home.sessions.resolve():
            jobs += [(Citer(str(folder)), [str(folder)]) for folder in root.glob("*/*/")]
    listed += [(citer, *_logs_at(paths)) for citer, paths in jobs]
    readings = _theirs if of_another_home else _ours
    read = readings.of({log: log for _, logs, _ in listed for log in logs}, store.progress)
    found = [(citer, _merged([read[log] for log in logs], known)) for citer, logs, known in listed]
    return [(citer, Mentions([], [], {}, False)) for citer in unseen] + found


def mentions_at(paths: Iterable[str]) -> Mentions:
    """Of a few logs, given singly or by their folder."""
    logs, known = _logs_at(paths)
    return _merged(list(map(_read, logs)), known)


def log_slots(store: Store, item: Item) -> Iterator[str]:
    for part in item.parts:
        is_log = part.role in ("folder", "rows", "original") or log_format(os.path.basename(part.path)) is not None
        if is_log and os.path.lexists(slot := store.trash.slot(item, part)):
            yield str(slot)


def _logs_at(paths: Iterable[str]) -> tuple[list[str], bool]:
    """The logs, and whether that is all of them and we know their formats."""
    logs, known = [], True
    for path in paths:
        try:
            formats = {name: version for name in os.listdir(path) if (version := log_format(name)) is not None}
        except NotADirectoryError:
            logs.append(path)
        except OSError:
            known = False
        else:
            known &= max(formats.values(), default=0) <= NEWEST_KNOWN_FORMAT
            logs += [f"{path}{os.sep}{name}" for name in formats]
    return logs, known


def _merged(read: list[Mentions], known: bool) -> Mentions:
    if known and len(read) == 1:
        return read[0]
    latest_first = sorted((notice for each in read for notice in each.notices.items()), key=lambda it: -it[1])
    return Mentions(
        list({id for each in read for id in each.attachments}),
        list({id for each in read for id in each.sessions}),
        dict(latest_first),
        known and all(each.whole for each in read),
        list({name for each in read for name in each.names}),
    )


def _read(path: str) -> Mentions:
    attachments: set[tuple[bytes, bytes, bytes]] = set()
    sessions: set[str] = set()
    notices: Notices = {}
    whole = False
    with suppress(OSError, ValueError), FileIO(path) as log:
        for chunk in frames.chunks(log):
            attachments.update(*map(_ATTACHMENT.findall, lines_with(chunk, b"sha256:")))
            sessions.update(*map(_referenced, lines_with(chunk, f'"{_REFERENCE}"'.encode())))
            add_notices(chunk, notices)
        whole = True
    names = {_name_key(id.decode(), name) for id, is_image, name in attachments if not is_image}
    return Mentions(list({id.decode() for id, _, _ in attachments}), list(sessions), notices, whole, list(names))


def _name_key(id: str, quoted: bytes) -> str:
    with suppress(ValueError):
        return name_key(id, json.loads(quoted).encode().decode()) if quoted else id
    return id


def _referenced(line: bytes) -> Iterator[str]:
    """The message lies in its own row, or in one that queues it."""
    with suppress(ValueError):
        queue: list[object] = [read_json(line)]
        for value in queue:
            if isinstance(value, dict):
                if value.get("kind") == _REFERENCE and isinstance(references := value.get("references"), list):
                    ids = (each.get("sessionId") for each in references if isinstance(each, dict))
                    yield from (id for id in ids if isinstance(id, str))
                queue += value.values()
            elif isinstance(value, list):
                queue += value


_ours, _theirs = (Readings(_read, Mentions, lasts=lambda read: read.whole) for _ in range(2))
