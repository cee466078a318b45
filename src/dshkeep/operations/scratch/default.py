"""DSH's default workspace is isolated unasked only if it held none of the user's files when we were installed."""

from __future__ import annotations

import os
import re
import time
from pathlib import Path

from msgspec import structs

from dshkeep.dsh.home import Home
from dshkeep.engine import scratch
from dshkeep.engine.scratch import Verdict


def judge(home: Home, workspace: str | None, *, afresh: bool = False) -> Verdict:
    """The stored verdict, or else one made now. A folder that is unknown or out of sight is left to the plugin."""
    stored = scratch.read_verdict(home)
    if stored and not afresh:
        verdict, before = stored, stored.since / 1000
    else:
        verdict, before = Verdict(time.time_ns() // 1_000_000, offered=bool(stored and stored.offered)), float("inf")
    if verdict.held_files is not None or workspace is None:
        return verdict
    try:
        held = _holds_files(Path(workspace), before)
    except OSError:
        return verdict
    return structs.replace(verdict, held_files=held, had_folders=os.path.lexists(Path(workspace, scratch.PARENT)))


def _holds_files(folder: Path, before: float) -> bool:
    return any(_counts(path, before) for path in folder.iterdir() if not re.match(scratch.NOT_THE_USERS, path.name))


def _counts(path: Path, before: float) -> bool:
    try:
        if path.is_dir() and not path.is_symlink():
            return _holds_files(path, before)
        status = path.lstat()
    except OSError:
        return True
    return getattr(status, "st_birthtime", status.st_mtime) < before
