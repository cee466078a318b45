"""Tool output that DSH spilled into the temp folder, and which sessions cite it."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from dshkeep.dsh import frames
from dshkeep.dsh.home import well_formed
from dshkeep.dsh.log import lines_with
from dshkeep.dsh.session import Session

_ROOT = re.compile(r"dsh-(spill|subprocess)-[A-Za-z0-9]{6}")
_SESSION_FOLDER = re.compile(r"session-[0-9a-f]{12}")
_SPILL_NAME = rb"(?<=[\\/])[0-9a-f]{12}-[\w.~-]*\w|dsh-subprocess-\d+-\d+-[0-9a-f]{12}-\w+\.log"
_ANY_MENTION = re.compile(_SPILL_NAME)
# DSH's own words before a path. A listing of the temp folder mentions files too, but does not own them.
_NOTICE = re.compile(rb'(?:full output|stored at): [^"\]]{1,2000}')


class SpillFile(NamedTuple):
    path: Path
    size: int
    modified_ms: int
    folder: str | None
    """The `session-<hash>` folder that it lies in. Command output has none."""


def folder_name(session_id: str) -> str:
    import hashlib

    return "session-" + hashlib.sha256(well_formed(session_id).encode()).hexdigest()[:12]


def is_ours(status: os.stat_result) -> bool:
    return not hasattr(os, "getuid") or status.st_uid == os.getuid()


def _own_entries(folder: Path | str, kind: int) -> Iterator[tuple[os.DirEntry[str], os.stat_result]]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                status = entry.stat(follow_symlinks=False)
                if stat.S_IFMT(status.st_mode) == kind and is_ours(status):
                    yield entry, status


def spill_files(temp: Path) -> list[SpillFile]:
    """This user's regular files inside DSH's own folders. Links are never followed."""
    folders: list[tuple[str, str | None]] = []
    for root, _ in _own_entries(temp, stat.S_IFDIR):
        if root.name.startswith("dsh-subprocess-") and _ROOT.fullmatch(root.name):
            folders.append((root.path, None))
        elif _ROOT.fullmatch(root.name):
            inside = (entry for entry, _ in _own_entries(root.path, stat.S_IFDIR))
            folders += [(entry.path, entry.name) for entry in inside if _SESSION_FOLDER.fullmatch(entry.name)]
    return [
        SpillFile(Path(entry.path), status.st_size, status.st_mtime_ns // 1_000_000, name)
        for folder, name in folders
        for entry, status in _own_entries(folder, stat.S_IFREG)
    ]


def cited_names(session: Session) -> set[str]:
    """File names of the spilled output that DSH announced in this log. Raises if the log cannot be read through."""
    names: set[bytes] = set()
    if log_path := session.log_path:
        with FileIO(log_path) as log:
            for chunk in frames.chunks(log):
                for line in lines_with(chunk, b"dsh-s"):
                    for notice in _NOTICE.findall(line):
                        names.update(_ANY_MENTION.findall(notice))
    return {name.decode() for name in names}
