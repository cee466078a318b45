"""The temp files that this home's DSH has left, by crashing or by stopping a command."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dshkeep.dsh.session import Session
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Subject
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.claims import GRACE_SECONDS
from dshkeep.operations.inventory.holdings import Holding


def temp_leftovers(survey: Survey, but: set[str]) -> list[Family]:
    """Each is filed under its session, so that purging the session finds it. The sessions `but` are left out."""
    parts = defaultdict(list)
    for file, id in sorted(survey.inventory.temp.leftovers().items()):
        if id not in but:
            parts[id].append(survey.inventory.part(Holding("spill", str(file.path))))
    subjects = {id: survey.subject(survey.catalog.by_id[id]) if id else Subject.data("spills") for id in parts}
    return [Family([Item(Kind.SPILLS, subjects[id], tuple(each))]) for id, each in parts.items()]


def half_written(survey: Survey, sessions: Iterable[Session]) -> Iterator[Path]:
    """The files that DSH writes and then renames: the shared ones, and those of `sessions`."""
    home = survey.store.home
    paths = [*home.caches.glob(".*.tmp"), *home.storages.glob(".*.tmp"), *home.root.glob("attachments/v1/tmp/*")]
    paths += (path for session in sessions for path in Path(session.folder).glob("session.*.tmp"))
    return (path for path in paths if path.is_file() and not path.is_symlink())


def settled(store: Store, paths: Iterable[Path]) -> Iterator[Path]:
    """All but what a running DSH may be about to use."""
    ordered = sorted(paths)
    is_running = ordered and (store.hosts.connected or store.hosts.any_unmanaged())
    cutoff = time.time() - GRACE_SECONDS if is_running else float("inf")
    for path in ordered:
        with suppress(FileNotFoundError):
            if path.lstat().st_mtime < cutoff:
                yield path
