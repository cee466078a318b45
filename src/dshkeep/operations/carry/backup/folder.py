"""Which folder may be a backup, and opening one."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

from dshkeep import jsonio
from dshkeep.dsh.home import Home, absolute
from dshkeep.engine.backups import Known, known_backups
from dshkeep.engine.disk import TEMP_SUFFIX
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.carry import carried


def find_known(home: Home, typed: str) -> Known:
    """A new entry if the folder is none of the home's backups yet."""
    if not typed.strip():
        raise BadUsage("backup-where")
    root, backups = absolute(typed), known_backups(home)
    same = (each for each in backups if os.path.realpath(each.path) == os.path.realpath(root))
    return next(same, Known(str(root)))


def shell_argument(backup: Known) -> str:
    import shlex

    return f'"{backup.path}"' if sys.platform == "win32" else shlex.quote(backup.path)


def about(code: str, backup: Known, **details: object) -> Problem:
    return Problem(code, path=backup.path, argument=shell_argument(backup), **details)


def store_of(store: Store, backup: Known) -> Store:
    """Its temp folder is one that never exists, since the real one holds the files of the real home."""
    root = Path(backup.path)
    home = Home(root, root / "sessions", root / "storages", root / "dshkeep" / "no-temp")
    return Store(home, store.disk, store.tell, progress=store.progress)


def is_there(backup: Known) -> bool:
    with suppress(Problem):
        record = carried.read_carried(Path(backup.path))
        return record is not None and (record.kind, record.source) == ("backup", backup.source)
    return False


def held_folders(home: Home) -> dict[str, str]:
    """Each session's folder, by its name."""
    projects = [each.path for each in os.scandir(home.sessions) if each.is_dir()] if home.sessions.is_dir() else []
    return {name: f"{project}{os.sep}{name}" for project in projects for name in os.listdir(project)}


def claim(store: Store, backup: Known, *, adopt: bool) -> carried.Carried:
    """Refuse the folder, or make it this home's backup."""
    root, home = Path(backup.path), store.home
    real, here = Path(os.path.realpath(root)), os.path.realpath(home.root)
    if any(real.is_relative_to(os.path.realpath(each)) for each in (home.root, home.sessions, home.storages)):
        raise about("backup-inside-home", backup)
    identity = carried.identity(home)
    if record := carried.read_carried(root):
        if record.kind != "backup":
            raise about("backup-not-empty", backup)
        # The identity changes with the computer's name, which some change by themselves.
        if not (adopt or record.source == identity or (record.source, here) == (backup.source, backup.home)):
            raise about("backup-of-another-home", backup)
    elif backup.source:
        raise about("backup-vanished", backup)
    elif not root.parent.is_dir() or (root.is_symlink() and not root.exists()):
        raise about("backup-no-parent", backup)
    elif root.exists() and not _is_empty(root):
        raise about("backup-not-empty", backup)
    elif any((each / carried.RECORD).exists() for each in real.parents):
        raise about("backup-inside-backup", backup)
    else:
        store.disk.make_folder(root)
    with suppress(OSError):  # exFAT has no permissions. `is_private` tells.
        if not is_private(root):
            root.chmod(0o700)
    if record is None or (adopt and record.source != identity):
        record = record or carried.Carried("backup", identity)
        record.source = identity
        store.disk.pour(str(root), staged := carried.RECORD + TEMP_SUFFIX, [jsonio.encode(record)])
        store.disk.sync_poured(root / "dshkeep")
        store.disk.publish(root / staged, root / carried.RECORD)
        store.disk.sync()
    backup.source, backup.home = record.source, here
    return record


def is_private(root: Path) -> bool:
    return sys.platform == "win32" or not root.stat().st_mode & 0o077


def _is_empty(root: Path) -> bool:
    """Or holds only what a kill left before the record was written."""
    names = os.listdir(root) if root.is_dir() else None
    if names == ["dshkeep"] and (root / "dshkeep").is_dir():
        return set(os.listdir(root / "dshkeep")) <= {Path(carried.RECORD).name + TEMP_SUFFIX}
    return names == []
