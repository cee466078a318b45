"""Every file that may hold a conversation's text: in the home, in the temp folder and in our trash."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from dshkeep.dsh import legacy
from dshkeep.dsh.content import claim_of
from dshkeep.dsh.home import LOCK_NAME, Home, log_format
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import STORE_NAMES
from dshkeep.engine.store import Store
from dshkeep.engine.sweep import DATABASE
from dshkeep.operations.inventory.holdings import Holding
from dshkeep.operations.survey import Survey

_NO_DATABASES = ("attachments", "dshkeep", "profiles", "sessions")


class Place(Struct, frozen=True, gc=False):
    """`kind` is `log`, `cache`, `store`, `spill`, `scratch`, `trash`, `upload` or `foreign`."""

    kind: str
    path: str
    is_log: bool = False
    id: str | None = None
    title: str | None = None


def places(store: Store) -> list[Place]:
    store.refresh(thoroughly=True)
    survey, home = Survey(store, lenient=True), store.home
    titles = {id: session.title for id, session in survey.catalog.by_id.items()}
    found = [place for session in survey.catalog.sessions for place in _in_folder(session)]
    stores = [home.storages / name for name in (*STORE_NAMES, *legacy.FILE_NAMES)]
    ours = [home.state / "pending.json", *home.state.glob("restart/*")]
    found += [Place("store", str(path)) for path in (*stores, *home.storages.glob(".*.tmp"), *ours) if path.is_file()]
    known = {place.path for place in found}
    for holding in survey.inventory.files():
        id = holding.owners[0] if holding.owners else None
        found += [
            Place(kind, path, kind == "log", id, titles.get(id or ""))
            for path in _files_under(Path(holding.path))
            if path not in known and (kind := _kind_of(holding))
        ]
    spills = survey.inventory.temp.everything().items()
    found += [Place("spill", str(file.path), False, id, titles.get(id or "")) for file, id in spills]
    found += _in_trash(store)
    found += [Place("upload", path) for path in _files_under(home.root / "attachments/v1/file-objects")]
    return found + [Place("foreign", str(path)) for path in _databases(home)]


def _kind_of(holding: Holding) -> str | None:
    if holding.role != "stray":
        return {"cache": "cache", "scratch": "scratch", "converted": "spill"}.get(holding.role)
    claim = claim_of(holding.path)
    return "foreign" if claim is None else "log" if claim.id else "cache"


def _databases(home: Home) -> Iterator[Path]:
    """DSH's search database may lie anywhere in the home."""
    elsewhere = {home.storages, home.sessions, *(home.root / name for name in _NO_DATABASES)}
    for folder, subfolders, names in os.walk(home.root):
        subfolders[:] = [name for name in subfolders if name != "node_modules" and Path(folder, name) not in elsewhere]
        yield from (Path(folder, name) for name in names if DATABASE.fullmatch(name))


def is_log_name(name: str) -> bool:
    """Also what a crash or a user left beside a log, such as `session.v4.jsonl.zstd.bak`."""
    return log_format(name) is not None or (name.startswith("session.") and ".jsonl" in name)


def _in_folder(session: Session) -> Iterator[Place]:
    for path in (
        _files_under(Path(session.folder)) if session.has_other_files or session.problem else session.log_paths()
    ):
        yield Place("log", path, is_log_name(os.path.basename(path)), session.id, session.title)


def _in_trash(store: Store) -> Iterator[Place]:
    parts = {store.trash.slot(item, part): (item, part) for item in store.trash.items([]) for part in item.parts}
    for entry in sorted(store.trash.folder.glob("*/*")):
        item, part = parts.get(entry, (None, None))
        for path in _files_under(entry):
            name = os.path.basename(part.path if part and path == str(entry) else path)
            # An object is named by its hash, and DSH refuses one that no longer matches.
            kind = "upload" if part and "attachments/v1/" in part.path else "trash"
            yield Place(kind, path, is_log_name(name), *((item.subject.id, item.subject.title) if item else ()))


def _files_under(root: Path) -> list[str]:
    """Regular files only, and the folders that cannot be listed, so that they are reported. Links are not followed."""
    errors: list[OSError] = []
    walk = os.walk(root, onerror=errors.append)
    inside = (os.path.join(folder, name) for folder, _, names in walk for name in names if name != LOCK_NAME)
    paths = [] if root.is_symlink() else [str(root)] if root.is_file() else sorted(inside)
    closed = [error.filename for error in errors if not isinstance(error, FileNotFoundError)]
    return [path for path in paths if os.path.isfile(path) and not os.path.islink(path)] + closed
