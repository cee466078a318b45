"""Whether this user can move a file away, put one in place, or empty a folder. Asked while planning."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from dshkeep.engine.disk import is_folder
from dshkeep.errors import Problem


def nearest_folder(path: Path) -> Path:
    return next((folder for folder in path.parents if os.path.isdir(folder)), path)


def cannot_place(path: Path) -> Problem | None:
    folder = nearest_folder(path)
    return None if os.access(folder, os.W_OK | os.X_OK) else Problem("not-writable", path=str(folder))


def cannot_move(path: Path) -> Problem | None:
    if not os.path.lexists(path):
        return None
    # Moving a folder rewrites its `..` entry, so the folder itself must be writable.
    if not os.access(path, os.W_OK) and is_folder(path):
        return Problem("not-writable", path=str(path))
    return cannot_place(path)


def cannot_empty(path: Path) -> Problem | None:
    """A read-only folder of our own is no obstacle, since `Disk.remove` opens it."""
    if sys.platform == "win32" or not is_folder(path):
        return None
    is_open = os.access(path, os.R_OK | os.W_OK | os.X_OK) or path.lstat().st_uid == os.geteuid()
    try:
        with os.scandir(path) as entries:
            inside = {entry.path: entry.is_dir(follow_symlinks=False) for entry in entries}
    except OSError:
        inside = {"": False}
    if inside and not is_open:
        return Problem("cannot-empty", path=str(path))
    return next(filter(None, (cannot_empty(Path(each)) for each, is_dir in inside.items() if is_dir)), None)
