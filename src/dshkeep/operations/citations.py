"""Who cites which attachments: every generation of every log, and the sessions and rows in the trash."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from io import FileIO

from msgspec import Struct

from dshkeep.dsh import frames
from dshkeep.dsh.home import NEWEST_FORMAT, log_format
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem

_ID = re.compile(rb"sha256:[0-9a-f]{64}")
_JOBS_PER_PROCESS = 32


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
    work = partial(_job, None if only is None else frozenset(only))
    numbered = [(number, paths) for number, (_, paths) in enumerate(jobs) if paths]
    users = defaultdict(list)
    for number, ids, whole in sorted(
        map_in_processes(work, numbered, tuple[int, list[str], bool], _JOBS_PER_PROCESS, store.progress)
    ):
        for id in ids:
            users[id].append(jobs[number][0])
        if not whole:
            unreadable.append(jobs[number][0])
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


def _job(only: frozenset[str] | None, job: tuple[int, list[str]]) -> tuple[int, list[str], bool]:
    ids, whole = _search(job[1])
    return job[0], list(ids if only is None else ids & only), whole


def _search(paths: Iterable[str]) -> tuple[set[str], bool]:
    found: set[bytes] = set()
    whole = True
    for path in paths:
        try:
            logs = [path]
            if os.path.isdir(path):
                formats = {name: version for name in os.listdir(path) if (version := log_format(name)) is not None}
                whole &= max(formats.values(), default=0) <= NEWEST_FORMAT
                logs = [os.path.join(path, name) for name in formats]
            for name in logs:
                with FileIO(name) as log:
                    for chunk in frames.chunks(log):
                        found.update(_ID.findall(chunk))
        except (OSError, ValueError):
            whole = False
    return {id.decode() for id in found}, whole
