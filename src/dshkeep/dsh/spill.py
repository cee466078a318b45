"""What DSH leaves in temp folders: spilled results, the output of commands, and its record of a workspace's changes."""

from __future__ import annotations

import filecmp
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dshkeep.dsh.home import Home, well_formed
from dshkeep.dsh.owner import is_ours

_ROOT = re.compile(r"dsh-(spill|subprocess|workspace-changes)-[A-Za-z0-9]{6}")
_SESSION_FOLDER = re.compile(r"session-[0-9a-f]{12}")
_RESULT = re.compile(r"[0-9a-f]{12}(?=-)")
_COMMAND = re.compile(r"dsh-subprocess-(\d+)-\d+-[0-9a-f]{12}")
_SEPARATORS = re.compile(r"[\\/]+")
# The empty files by which `plugin/host/tags.ts` says whose the others are.
_COMMAND_TAG = re.compile(r".*\.dshkeep-(session-[0-9a-f]{12})")
_CHANGES_TAG = re.compile(r"dshkeep-(session-[0-9a-f]{12})-(\d{1,9})")


class SpillFile(NamedTuple):
    path: Path
    size: int
    modified_ms: int
    folder: str | None
    """`folder_name` of its session. Command output has one only if the plugin has tagged it."""
    key: str
    """The random part of its name. Its tag and its stray copies have the same."""

    @property
    def pid(self) -> int | None:
        """Of the DSH that ran the command. None if it is not a command's output."""
        return int(match[1]) if (match := _COMMAND.fullmatch(self.key)) else None

    @property
    def is_tag(self) -> bool:
        return not self.size and bool(_COMMAND_TAG.fullmatch(self.path.name))


class Changes(NamedTuple):
    """The copies of project files from which DSH shows what a turn changed. It removes them, unless it crashes."""

    path: Path
    folder: str
    pid: int
    tagged_ms: int


def folder_name(session_id: str) -> str:
    import hashlib

    return "session-" + hashlib.sha256(well_formed(session_id).encode()).hexdigest()[:12]


def converted_documents(home: Home, session_id: str) -> Path:
    """Where DSH 0.2.2 keeps the office documents that a session and its subagents have had converted."""
    import hashlib

    digest = hashlib.sha256(well_formed(session_id).encode()).hexdigest()
    return home.root / "office-kit" / "outputs" / f"session-{digest[:24]}"


def key_of(path: str) -> str:
    folder, name = ["", *_SEPARATORS.split(path)][-2:]
    if _SESSION_FOLDER.fullmatch(folder):
        return f"{folder}/{match[0] if (match := _RESULT.search(name)) else name}"
    return match[0] if (match := _COMMAND.search(name)) else path


def is_result(path: str) -> bool:
    return bool(_SESSION_FOLDER.fullmatch(Path(path).parent.name))


def temp_of(announced: str) -> Path | None:
    """The temp folder that an announced path lies in. A log's text is the model's, so only DSH's own layout counts."""
    path = Path(announced)
    root = path.parent.parent if _SESSION_FOLDER.fullmatch(path.parent.name) else path.parent
    is_local = path.is_absolute() and len(path.drive) <= len("C:") and ".." not in path.parts
    return root.parent if is_local and _ROOT.fullmatch(root.name) else None


def _own_entries(
    folder: Path | str, owner: int | None, kind: int, named: re.Pattern[str] | None = None
) -> Iterator[tuple[os.DirEntry[str], os.stat_result]]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if named is None or named.fullmatch(entry.name):
                with suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    is_link = getattr(status, "st_reparse_tag", 0) == 0xA0000003  # A Windows junction.
                    if stat.S_IFMT(status.st_mode) == kind and is_ours(status, owner) and not is_link:
                        yield entry, status


def _files_in(folder: str, owner: int | None, session: str | None) -> list[SpillFile]:
    return [
        SpillFile(Path(entry.path), status.st_size, status.st_mtime_ns // 1_000_000, session, key_of(entry.path))
        for entry, status in _own_entries(folder, owner, stat.S_IFREG)
    ]


def spill_files(temp: Path, owner: int | None) -> list[SpillFile]:
    """This user's and `owner`'s regular files inside DSH's own folders. Links are never followed."""
    found = []
    for root, _ in _own_entries(temp, owner, stat.S_IFDIR, _ROOT):
        if root.name.startswith("dsh-subprocess-"):
            found += _outputs_in(root.path, owner)
        elif root.name.startswith("dsh-spill-"):
            found += results_in(root.path, owner)
    return found


def results_in(root: Path | str, owner: int | None) -> list[SpillFile]:
    """`root` is a `dsh-spill-*` folder, or the one that a profile names instead."""
    folders = _own_entries(root, owner, stat.S_IFDIR, _SESSION_FOLDER)
    return [file for folder, _ in folders for file in _files_in(folder.path, owner, folder.name)]


def _outputs_in(root: str, owner: int | None) -> list[SpillFile]:
    files = _files_in(root, owner, None)
    tags = {file.key: match[1] for file in files if (match := _COMMAND_TAG.fullmatch(file.path.name))}
    keys = (file.key if file.pid is not None else _original_of(file, files).key for file in files)
    return [file._replace(folder=tags.get(key), key=key) for file, key in zip(files, keys, strict=True)]


def _original_of(stray: SpillFile, files: Iterable[SpillFile]) -> SpillFile:
    """A copy under a name that tells nothing is known by its bytes."""
    for file in files:
        with suppress(OSError):
            if 0 < file.size == stray.size and file.pid is not None and filecmp.cmp(file.path, stray.path, False):
                return file
    return stray


def tagged_changes(temp: Path, owner: int | None) -> list[Changes]:
    return [
        Changes(Path(root.path), match[1], int(match[2]), status.st_mtime_ns // 1_000_000)
        for root, _ in _own_entries(temp, owner, stat.S_IFDIR, _ROOT)
        if root.name.startswith("dsh-workspace-changes-")
        for tag, status in _own_entries(root.path, owner, stat.S_IFREG, _CHANGES_TAG)
        if (match := _CHANGES_TAG.fullmatch(tag.name))
    ]


def captures_in(changes: Changes, owner: int | None) -> list[SpillFile]:
    """The plain copies. The rest are git's packed objects."""
    folders = (each.path for each, _ in _own_entries(changes.path, owner, stat.S_IFDIR) if each.name == "captures")
    return [file for folder in folders for file in _files_in(folder, owner, changes.folder)]
