"""For `gc` and `du`: the temp files that this home's DSH has left, by crashing or by stopping a command."""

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
from dshkeep.engine.temp_folders import TempFolders
from dshkeep.engine.trash import Item, Subject
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.unused import GRACE_SECONDS, may_be_running
from dshkeep.operations.inventory.holdings import Holding
from dshkeep.operations.inventory.mentions import Citer, mentions_at
from dshkeep.operations.inventory.producers import Producers
from dshkeep.operations.inventory.temp import TempFiles


def temp_leftovers(survey: Survey, but: set[str]) -> list[Family]:
    """Each is filed under its session, so that purging the session finds it. The sessions `but` are left out."""
    parts = defaultdict(list)
    for file, id in sorted(survey.inventory.temp.leftovers().items()):
        if id not in but:
            parts[id].append(survey.inventory.part(Holding("spill", str(file.path))))
    subjects = {id: survey.subject(survey.catalog.by_id[id]) if id else Subject.data("spills") for id in parts}
    return [Family([Item(Kind.SPILLS, subjects[id], tuple(each))]) for id, each in parts.items()]


def leftover_sizes(survey: Survey) -> list[int]:
    """Reads only the logs that tell whose a folder of command output is, so it misses temp folders that others name."""
    store, files = survey.store, TempFolders(survey.store.home).files()
    producers = Producers(files, survey.catalog.sessions)
    folders = {file.path.parent for file in producers.unclaimed()}
    ids = {producers.ids.get(file.key) for file in files if file.path.parent in folders and not file.folder}
    logs = [(Citer(each.id), mentions_at([each.folder])) for each in survey.catalog.sessions if each.id in ids]
    # `TempFiles` reads every log unless it is given some.
    return [file.size for file in TempFiles(store, logs or [(Citer(""), mentions_at([]))]).leftovers()]


def half_written(survey: Survey, sessions: Iterable[Session]) -> Iterator[Path]:
    """The files that DSH writes and then renames: the shared ones, and those of `sessions`."""
    home = survey.store.home
    paths = [*home.caches.glob(".*.tmp"), *home.storages.glob(".*.tmp"), *home.root.glob("attachments/v1/tmp/*")]
    paths += (path for session in sessions for path in Path(session.folder).glob("session.*.tmp"))
    return (path for path in paths if path.is_file() and not path.is_symlink())


def settled(store: Store, paths: Iterable[Path]) -> Iterator[Path]:
    """All but what a running DSH may be about to use."""
    ordered = sorted(paths)
    cutoff = time.time() - GRACE_SECONDS if ordered and may_be_running(store) else float("inf")
    for path in ordered:
        with suppress(FileNotFoundError):
            if path.lstat().st_mtime < cutoff:
                yield path
