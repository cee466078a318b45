"""Whether what cannot be seen is gone. Whatever reasons from absence asks here first.

A doubt is a Problem with the `root` that it is about and its `path`. A `waivable` one may only mean that the user has
removed things by hand; the others say that a folder is out of sight.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from dshkeep.dsh import legacy, sqlite_store
from dshkeep.dsh.home import Home, id_of_folder, project_name
from dshkeep.dsh.profile.configuration import ATTACHMENTS, SESSIONS, STORAGES
from dshkeep.dsh.stores import STORE_NAMES, WORKSPACE, Stores, owner_of
from dshkeep.engine.disk import Disk
from dshkeep.engine.hosts.sightings import sightings
from dshkeep.engine.journal import Journal
from dshkeep.engine.kinds import Kind
from dshkeep.engine.trash import Trash
from dshkeep.errors import Problem

# Up to this many missing sessions raise no doubt, as long as any session is left.
_FEW = 3
_IN_STORAGES = {*STORE_NAMES, *legacy.FILE_NAMES, "session_projcache"}
_DELETING = {"rm", "retention", "purge"}


def doubts(home: Home, present: Collection[str]) -> list[Problem]:
    """`present` are the ids in all of the home's folders of logs."""
    roots = [(SESSIONS, path) for path in (home.sessions, *home.other_sessions)]
    roots += [(STORAGES, home.storages), (ATTACHMENTS, _objects(home))]
    found = [_doubt("root-unmounted", kind, link) for kind, path in roots if (link := _broken_link(path))]
    found += [
        _doubt("root-unknown", kind, home.root / "profiles" / profile)
        for profile, kind in home.unknown_roots
        if kind in (SESSIONS, STORAGES)
    ]
    return found or [*_of_logs(home, present), *_of_stores(home, present)]


def beyond_reach(home: Home) -> list[Problem]:
    """The folders that DSH also uses, and in which we change nothing."""
    return [
        *(Problem("other-sessions", path=str(path)) for path in home.other_sessions if any(_ids_in(path))),
        *(Problem("other-attachments", path=str(path)) for path in home.other_attachments),
        *(
            Problem("root-unknown", root=kind, path=str(home.root / "profiles" / profile))
            for profile, kind in home.unknown_roots
            if kind not in (SESSIONS, STORAGES)
        ),
    ]


def ids_elsewhere(home: Home) -> set[str]:
    return {id for root in home.other_sessions for id in _ids_in(root)}


def of_images(home: Home) -> Problem | None:
    """For a log that cites an image which is not there: why the image may exist all the same."""
    if link := _broken_link(_objects(home)):
        return _doubt("root-unmounted", ATTACHMENTS, link)
    if unreached := [each for each in beyond_reach(home) if _is_about_attachments(each)]:
        return unreached[0]
    # Removing images leaves the folders that they were sorted into.
    return None if _names(_objects(home)) else _doubt("images-unseen", ATTACHMENTS, _objects(home), waivable=True)


def are_attachments_unseen(home: Home) -> bool:
    """Ask only if a log cites some. Deleting attachments leaves their folders, so none at all means unseen."""
    return not _names(_objects(home)) and not _names(_objects(home).with_name("file-objects"))


def _is_about_attachments(remark: Problem) -> bool:
    return remark.code == "other-attachments" or remark.details.get("root") == ATTACHMENTS


def is_dsh_folder(kind: str, folder: Path) -> bool:
    return any(map(_is_project if kind == SESSIONS else _IN_STORAGES.__contains__, _names(folder)))


def require_dsh_folder(home: Home, kind: str, folder: Path) -> None:
    """Refuse a folder that the user has typed, unless DSH uses it, has written in it, or we have emptied it."""
    if os.path.realpath(folder) == os.path.realpath(home.sessions if kind == SESSIONS else home.storages):
        return
    if not folder.is_dir():
        raise Problem("no-folder", path=str(folder))
    if is_dsh_folder(kind, folder):
        return
    history = Journal(home, Disk()).history([])
    if home.portable(folder) not in {
        each.sessions_root if kind == SESSIONS else each.storages_root for each in history
    }:
        raise Problem("not-sessions-folder" if kind == SESSIONS else "not-storages-folder", path=str(folder))


def _of_logs(home: Home, present: Collection[str]) -> list[Problem]:
    named, members = _named(home)
    if not present and not named and not _names(home.storages) and any(_objects(home).glob("*/*")):
        # The stores went with the logs, so only the images are left to say that there were sessions.
        return [_doubt("root-empty", SESSIONS, home.sessions, waivable=True)]
    if not (missing := named.difference(present)) or not _implausible(home, present, missing, members):
        return []
    return _implausible(home, present, missing - _deleted_by_us(home), members)


def _implausible(
    home: Home, present: Collection[str], missing: set[str], members: dict[str, list[str]]
) -> list[Problem]:
    def unseen(path: Path, count: int) -> Problem:
        code = "sessions-unseen" if os.path.lexists(path) else "sessions-folder-missing"
        return _doubt(code, SESSIONS, path, count=count, waivable=True)

    if not missing:
        return []
    # The default folder is always listed among the others, so its being empty says nothing.
    hollow = [path for path in home.other_sessions if path != home.root / SESSIONS and not any(_ids_in(path))]
    if hollow or not present or len(missing) > max(_FEW, len(present)):
        return [unseen(hollow[0] if hollow and present else home.sessions, len(missing))]
    counts = {home.sessions / project_name(path): len(missing.intersection(ids)) for path, ids in members.items()}
    return [unseen(folder, count) for folder, count in counts.items() if count > 1 and not _names(folder)]


def _of_stores(home: Home, present: Collection[str]) -> Iterator[Problem]:
    """A DSH that is run from the SDK has no stores, so their absence is a doubt only if this home has had them."""
    if present and not is_dsh_folder(STORAGES, home.storages):
        is_named = home.storages != home.root / STORAGES or home.storages.is_symlink()
        if is_named or any(each.storages for each in sightings(home)):
            yield _doubt("stores-unseen", STORAGES, home.storages, waivable=True)


def _named(home: Home) -> tuple[set[str], dict[str, list[str]]]:
    """The sessions that DSH's stores name, and those of each workspace."""
    named = {name[:-5] for name in _names(home.caches) if name.endswith(".json") and name.count(".") == 1}
    members = {}
    with suppress(Problem):  # Whatever needs the stores says that they cannot be read.
        stores = Stores(home.storages)
        named.update(*stores.lists.values(), filter(None, map(owner_of, stores.tasks.values())))
        members = {name[len(WORKSPACE) :]: ids for name, ids in stores.lists.items() if name.startswith(WORKSPACE)}
    return named, members


def _deleted_by_us(home: Home) -> set[str]:
    journal, purged = Journal(home, Disk()), set()
    operations = [*journal.history([]), *journal.unfinished([])]
    verbs = {operation.id: operation.verb for operation in operations}
    for operation in operations:
        # The purge of a turn names a session that is still there.
        origins = {verbs.get(key.partition(".")[0]) for key in operation.destroyed}
        if operation.verb in _DELETING and origins <= _DELETING:
            purged.update(operation.sessions)
        elif operation.verb not in ("purge", "gc"):
            purged.difference_update(operation.sessions)
    return purged | {item.subject.id for item in Trash(home, Disk()).items([]) if item.kind is Kind.SESSION}


def _doubt(code: str, root: str, path: Path, **details: object) -> Problem:
    return Problem(code, root=root, path=str(path), **details)


def _objects(home: Home) -> Path:
    return home.root / ATTACHMENTS / "v1" / "objects"


def _broken_link(path: Path) -> Path | None:
    """The link at or above `path` that leads nowhere, as to a drive that is not mounted."""
    nearest = next((each for each in (path, *path.parents) if os.path.lexists(each)), None)
    return nearest if nearest and not os.path.exists(nearest) else None


def _is_project(name: str) -> bool:
    return name in (project_name(None), sqlite_store.FOLDER) or (name.startswith("--") and name.endswith("--"))


def _ids_in(root: Path) -> Iterator[str]:
    for project in filter(_is_project, _names(root)):
        yield from map(id_of_folder, _names(root / project))


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
