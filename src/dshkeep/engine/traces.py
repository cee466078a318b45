"""The check after a purge: is anything of the destroyed sessions still in the home?"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from dshkeep.dsh import legacy, sqlite_store
from dshkeep.dsh.session import SQLITE
from dshkeep.dsh.stores import Stores, unknown_version
from dshkeep.engine.disk import read_blocks
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem, cause_of

_DATABASE = re.compile(r".*\.(db|sqlite3?)(-wal|-journal)?")
_UNDERSTOOD = {"workspace.json", "schedule.json", *legacy.FILE_NAMES}
_NO_DATABASES = {"attachments", "dshkeep", "profiles", "sessions"}


def traces_of(store: Store, destroyed: Sequence[Item]) -> list[Problem]:
    slots = [store.trash.slot(item, part) for item in destroyed if item.key for part in item.parts]
    found = [Problem("still-there", path=str(slot)) for slot in slots if os.path.lexists(slot)]
    store.trash.items(unreadable=found)
    store.refresh()
    for session in filter(None, map(store.catalog.by_id.get, {item.subject.id for item in destroyed})):
        if session.problem == SQLITE:
            database = str(store.home.sessions / sqlite_store.FOLDER)
            found.append(Problem("sqlite-remains", id=session.id, title=session.title, path=database))
    gone = {item.subject.id for item in destroyed if item.kind == "session"} - store.catalog.by_id.keys()
    if not gone:
        return found
    if any(marks.tasks for marks in Stores(store.home.storages).marks(gone).values()):
        found.append(Problem("schedule-remains", path=str(store.home.storages / "schedule.json")))
    for path in foreign_files(store):
        try:
            if _mentions(path, gone):
                code = "database-remains" if _DATABASE.fullmatch(path.name) else "file-mentions"
                found.append(Problem(code, path=str(path)))
        except OSError as error:
            found.append(Problem("store-unreadable", path=str(path), cause=cause_of(error)))
    return found


def foreign_files(store: Store) -> Iterator[Path]:
    """Files that may hold a session's text but that we cannot edit: search databases, and unknown stores."""
    home = store.home
    for folder, subfolders, names in os.walk(home.storages):
        subfolders[:] = [name for name in subfolders if Path(folder, name) != home.caches]
        paths = (Path(folder, name) for name in names if name not in _UNDERSTOOD or unknown_version(Path(folder, name)))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())
    yield from home.state.glob("restart/*")  # Queued messages, left by a restart that did not come back.
    for folder, subfolders, names in os.walk(home.root):
        elsewhere = {home.storages, home.sessions, *(home.root / name for name in _NO_DATABASES)}
        subfolders[:] = [name for name in subfolders if name != "node_modules" and Path(folder, name) not in elsewhere]
        yield from (Path(folder, name) for name in names if _DATABASE.fullmatch(name))


def _mentions(path: Path, ids: Collection[str]) -> bool:
    # A database packs an id against its neighbours; in JSON, the quotes keep a short id from matching by chance.
    quote = b"" if _DATABASE.fullmatch(path.name) else b'"'
    needles = [quote + id.encode("utf-8", "replace") + quote for id in ids]
    pattern, overlap, tail = re.compile(b"|".join(map(re.escape, needles))), max(map(len, needles)), b""
    for block in read_blocks(path):
        if pattern.search(tail + block):
            return True
        tail = block[-overlap:]
    return False
