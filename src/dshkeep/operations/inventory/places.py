"""Every file that may hold a conversation's text: in the home, the temp folder, scratch folders and our trash."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from dshkeep.dsh import legacy
from dshkeep.dsh.content import claim_of, holds_many_caches
from dshkeep.dsh.home import LOCK_NAME, Home, log_format
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import STORE_NAMES
from dshkeep.engine.catalog import Catalog, scan
from dshkeep.engine.check.sweep import DATABASE
from dshkeep.engine.kinds import OnErase
from dshkeep.engine.store import Store
from dshkeep.engine.trash import MANIFEST, Item, Part
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.inventory.holdings import Holding

TEXT, LOG, JSON, ITEMS, PACKED = "text", "log", "json", "items", "packed"
"""How a file is read. `JSON` is DSH's or ours, never a user's. `PACKED` is named by its hash, and cannot change."""
UPLOAD = re.compile(r"attachments/v1/(?:file-objects|files)/[0-9a-f]{2}/(?P<sha256>[0-9a-f]{64})(?:/(?P<name>[^/]+))?")

_NO_DATABASES = ("attachments", "dshkeep", "profiles", "sessions")
_GIT_OBJECT = re.compile(r".*[\\/]objects[\\/][0-9a-f]{2}[\\/][0-9a-f]{38,62}")


class Place(Struct, frozen=True, gc=False):
    """`kind` is `log`, `cache`, `store`, `spill`, `scratch`, `trash`, `upload` or `foreign`."""

    kind: str
    path: str
    form: str = TEXT
    id: str | None = None
    title: str | None = None
    folder: str | None = None
    """The session folder that it lies in, whose lock guards it."""
    item: str | None = None
    """The key of the trash item that it is part of."""
    origin: str | None = None
    """Where it lay before it went to the trash, as `Home.portable` gives it."""


def places(store: Store) -> list[Place]:
    store.refresh(thoroughly=True)
    survey, home = Survey(store, lenient=True), store.home
    sessions = [*sessions_elsewhere(home), *survey.catalog.sessions]
    titles = {session.id: session.label or session.title for session in sessions}
    found = [place for session in sessions for place in _in_folder(session)]
    stores = [home.storages / name for name in (*STORE_NAMES, *legacy.FILE_NAMES)]
    ours = [home.state / "pending.json", *home.state.glob("restart/*")]
    stores += [*home.storages.glob(".*.tmp"), *ours]
    found += [Place("store", str(path), JSON) for path in stores if path.is_file()]
    known = {place.path for place in found}
    for holding in survey.inventory.files():
        id = holding.owners[0] if holding.owners else None
        if kind := _kind_of(holding):
            form = {"log": LOG, "cache": JSON, "store": JSON}.get(kind, TEXT)
            paths = _files_under(holding.path)
            found += [Place(kind, path, form, id, titles.get(id or "")) for path in paths if path not in known]
    for file, id in survey.inventory.temp.everything().items():
        form = PACKED if _GIT_OBJECT.fullmatch(str(file.path)) else TEXT
        found.append(Place("spill", str(file.path), form, id, titles.get(id or "")))
    found += _in_trash(store)
    uploads = (home.root / "attachments/v1" / name for name in ("files", "file-objects", "tmp"))
    found += [Place("upload", path) for folder in uploads for path in _files_under(str(folder))]
    return found + [Place("foreign", str(path)) for path in _databases(home)]


def catalogs_elsewhere(home: Home) -> list[Catalog]:
    """Those of profiles that keep their logs in another folder."""
    return [scan(home._replace(sessions=root), {}, thoroughly=True) for root in home.other_sessions]


def sessions_elsewhere(home: Home) -> list[Session]:
    return [each for catalog in catalogs_elsewhere(home) for each in catalog.sessions]


def _kind_of(holding: Holding) -> str | None:
    if holding.role != "stray":
        return {"cache": "cache", "scratch": "scratch", "converted": "spill", "carried": "spill"}.get(holding.role)
    if holds_many_caches(holding.path):
        return "store"
    claim = claim_of(holding.path)
    return "foreign" if claim is None else "log" if claim.id else "cache"


def _databases(home: Home) -> Iterator[Path]:
    """DSH's search database may lie anywhere in the home."""
    elsewhere = {home.storages, home.sessions, *(home.root / name for name in _NO_DATABASES)}
    for folder, subfolders, names in os.walk(home.root):
        subfolders[:] = [name for name in subfolders if name != "node_modules" and Path(folder, name) not in elsewhere]
        yield from (Path(folder, name) for name in names if DATABASE.fullmatch(name))


def _form_among_logs(name: str, path: str) -> str:
    """Also a log is what a crash, a user or a sync tool left beside one, whatever it is called."""
    if log_format(name) is not None or (name.startswith("session.") and ".jsonl" in name):
        return LOG
    claim = claim_of(path)
    return TEXT if claim is None else LOG if claim.id else JSON


def _in_folder(session: Session) -> Iterator[Place]:
    for path in _files_under(session.folder) if session.has_other_files or session.problem else session.log_paths():
        form = _form_among_logs(os.path.basename(path), path)
        yield Place("log", path, form, session.id, session.label or session.title, session.folder)


def _in_trash(store: Store) -> Iterator[Place]:
    parts = {store.trash.slot(item, part): (item, part) for item in store.trash.items([]) for part in item.parts}
    for entry in sorted(store.trash.folder.glob("*/*")):
        if entry not in parts:
            for path in _files_under(str(entry)):
                is_manifest = path == str(entry) and entry.name == MANIFEST
                yield Place("trash", path, ITEMS if is_manifest else _form_among_logs(os.path.basename(path), path))
            continue
        item, part = parts[entry]
        for path in _files_under(str(entry)):
            origin = part.path + path.removeprefix(str(entry)).replace(os.sep, "/")
            kind, subject = "upload" if UPLOAD.fullmatch(origin) else "trash", item.subject
            form = TEXT if kind == "upload" else _form_in_trash(item, part, origin, path)
            yield Place(kind, path, form, subject.id, subject.label or subject.title, item=item.key, origin=origin)


def _form_in_trash(item: Item, part: Part, origin: str, path: str) -> str:
    if item.kind.on_erase is OnErase.AS_TEXT or part.role in (
        "scratch",
        "source",
        "spill",
        "converted",
        "carried",
        "legacy",
    ):
        return TEXT
    if part.role in ("object", "resized") or origin.endswith("dshkeep/receipt"):
        return PACKED
    return JSON if part.role == "cache" else _form_among_logs(os.path.basename(origin), path)


def _files_under(root: str) -> list[str]:
    """Regular files only, and the folders that cannot be listed, so that they are reported. Links are not followed."""
    if os.path.islink(root) or not os.path.isdir(root):
        return [root] if os.path.isfile(root) and not os.path.islink(root) else []
    found = []
    for folder in (queue := [root]):
        try:
            with suppress(FileNotFoundError), os.scandir(folder) as entries:
                for entry in entries:
                    if entry.is_file(follow_symlinks=False):
                        found += [entry.path] * (entry.name != LOCK_NAME)
                    elif entry.is_dir(follow_symlinks=False) and not is_junction(entry):
                        queue.append(entry.path)
        except OSError:
            found.append(folder)
    return sorted(found)


def is_junction(folder: os.DirEntry[str]) -> bool:
    """On Windows, a link that calls itself a folder."""
    return getattr(folder.stat(follow_symlinks=False), "st_reparse_tag", 0) == 0xA0000003
