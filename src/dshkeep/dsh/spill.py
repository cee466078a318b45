"""Tool output that DSH spilled into the temp folder, and which sessions cite it."""

from __future__ import annotations

import os
import re
import stat
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from dshkeep.dsh import frames
from dshkeep.dsh.home import Home, well_formed
from dshkeep.dsh.log import lines_with
from dshkeep.dsh.session import Session

_ROOT = re.compile(r"dsh-(spill|subprocess)-[A-Za-z0-9]{6}")
_SESSION_FOLDER = re.compile(r"session-[0-9a-f]{12}")
_FILE_NAME = re.compile(rb"(?<=[\\/])[0-9a-f]{12}-[\w.~-]*\w|dsh-subprocess-\d+-\d+-[0-9a-f]{12}-\w+\.log")
_SLACK_MS = 60_000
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


def converted_documents(home: Home, session_id: str) -> Path:
    """Where DSH 0.2.2 keeps the office documents that a session and its subagents have had converted."""
    import hashlib

    digest = hashlib.sha256(well_formed(session_id).encode()).hexdigest()
    return home.root / "office-kit" / "outputs" / f"session-{digest[:24]}"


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


def by_session(files: Sequence[SpillFile], sessions: Sequence[Session]) -> dict[str, list[SpillFile]]:
    """The files that each session produced. Command output belongs to the oldest session that announces it."""
    produced = defaultdict(list)
    folders = {folder_name(session.id): session.id for session in sessions} if any(f.folder for f in files) else {}
    for file in files:
        if file.folder in folders:
            produced[folders[file.folder]].append(file)
    loose = {file.path.name: file for file in files if not file.folder}
    times = sorted(file.modified_ms for file in loose.values())
    for session in sorted(sessions, key=lambda session: session.created) if loose else ():
        # Only a session that was at work when one of the files was written is worth reading.
        if bisect(times, session.created - _SLACK_MS) < bisect(times, session.last_active + _SLACK_MS):
            produced[session.id] += [loose.pop(name) for name in (cited_names(session) or set()) & loose.keys()]
    return produced


def cited_names(session: Session) -> set[str] | None:
    """File names of the spilled output that DSH announced in this log. None if it cannot be read through."""
    names: set[str] = set()
    if log_path := session.log_path:
        try:
            with FileIO(log_path) as log:
                for chunk in frames.chunks(log):
                    names.update(*map(announced_in, lines_with(chunk, b"dsh-s")))
        except (OSError, ValueError):
            return None
    return names


def announced_in(line: bytes) -> set[str]:
    return {name.decode() for name in _FILE_NAME.findall(b"\n".join(_NOTICE.findall(line)))}
