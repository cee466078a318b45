"""Who cites which attachments: every generation of every log, and the sessions and rows in the trash."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from io import FileIO

from msgspec import Struct

from dshkeep.dsh import frames
from dshkeep.dsh.home import NEWEST_FORMAT, log_format
from dshkeep.dsh.log import lines_with
from dshkeep.engine.readings import Readings
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem

_ID = re.compile(rb"sha256:[0-9a-f]{64}")


class Citer(Struct, frozen=True):
    id: str
    title: str | None = None
    item: str | None = None
    """Its key, if it is in the trash."""


class Citations(Struct):
    users: dict[str, list[Citer]]
    """By attachment id, for images and uploaded files alike."""
    unreadable: list[Citer]
    """These may cite anything."""


class _Cited(Struct, array_like=True, gc=False):
    ids: list[str]
    whole: bool


def citations(store: Store, only: Collection[str] | None = None) -> Citations:
    """Of all attachments, or of `only` these."""
    store.refresh(thoroughly=True)
    problems: list[Problem] = []
    jobs = [(Citer(session.id, session.title), [session.folder]) for session in store.catalog.sessions]
    for item in store.trash.items(problems):
        jobs.append((Citer(item.subject.id, item.subject.title, item.key), list(_slots(store, item))))
    unreadable = [Citer(str(problem.details.get("path", store.trash.folder))) for problem in problems]
    unreadable += [Citer(str(remark.details["path"])) for remark in store.catalog.remarks]
    # Attachments belong to the home, whichever folder of logs we were pointed at.
    if (usual := store.home.root / "sessions").resolve() != store.home.sessions.resolve():
        jobs += [(Citer(str(folder)), [str(folder)]) for folder in usual.glob("*/*/")]
    listed = [(citer, *_logs_at(paths)) for citer, paths in jobs]
    read = _readings.of({log: log for _, logs, _ in listed for log in logs}, store.progress)
    users = defaultdict(list)
    for citer, logs, known in listed:
        for id in {id for log in logs for id in read[log].ids if only is None or id in only}:
            users[id].append(citer)
        if not (known and all(read[log].whole for log in logs)):
            unreadable.append(citer)
    return Citations(dict(users), unreadable)


def cited_by(store: Store, item: Item) -> set[str] | None:
    """What one trashed item cites, or None if it cannot all be read."""
    ids, whole = _search(_slots(store, item))
    return ids if whole else None


def cited_in(folders: Iterable[str]) -> set[str]:
    """What the readable logs in these session folders cite."""
    return _search(folders)[0]


def _slots(store: Store, item: Item) -> Iterator[str]:
    for part in item.parts:
        is_log = part.role in ("folder", "rows", "original") or log_format(os.path.basename(part.path)) is not None
        if is_log and os.path.lexists(slot := store.trash.slot(item, part)):
            yield str(slot)


def _logs_at(paths: Iterable[str]) -> tuple[list[str], bool]:
    """The logs, given singly or by their folder, and whether that is all of them and we know their formats."""
    logs, known = [], True
    for path in paths:
        try:
            formats = {name: version for name in os.listdir(path) if (version := log_format(name)) is not None}
        except NotADirectoryError:
            logs.append(path)
        except OSError:
            known = False
        else:
            known &= max(formats.values(), default=0) <= NEWEST_FORMAT
            logs += [f"{path}{os.sep}{name}" for name in formats]
    return logs, known


def _search(paths: Iterable[str]) -> tuple[set[str], bool]:
    logs, known = _logs_at(paths)
    read = list(map(_read, logs))
    return {id for each in read for id in each.ids}, known and all(each.whole for each in read)


def _read(path: str) -> _Cited:
    found: set[bytes] = set()
    whole = False
    with suppress(OSError, ValueError), FileIO(path) as log:
        for chunk in frames.chunks(log):
            found.update(*map(_ID.findall, lines_with(chunk, b"sha256:")))
        whole = True
    return _Cited([id.decode() for id in found], whole)


_readings = Readings(_read, _Cited, lasts=lambda cited: cited.whole)
