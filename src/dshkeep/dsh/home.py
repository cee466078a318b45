"""Where DSH keeps things, and how it spells ids and log formats as file names."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from dshkeep.dsh.owner import folder_of_other_owner
from dshkeep.errors import Problem

NEWEST_KNOWN_FORMAT = 4
"""A log in a later format is listed and named, and never changed."""
EDITABLE_FORMATS = (4,)
"""Those whose rows we can validate and rewrite. Only ever add to them: the trash may hold edits of each."""
LOCK_NAME = "session.lock"

_LOG_NAME = re.compile(r"session(?:\.v([1-9][0-9]*))?\.jsonl(?:\.zstd)?")
_UNSAFE = re.compile(r"[^A-Za-z0-9._-]+")
_SEPARATORS = re.compile(r"[/\\:]+")
_ESCAPED_UNIT = re.compile(r"~([0-9A-F]{4})")


class Home(NamedTuple):
    root: Path
    sessions: Path
    storages: Path
    temp: Path
    spills: tuple[Path, ...] = ()
    """The folders that profiles name for spilled output, instead of the temp folder."""
    other_sessions: tuple[Path, ...] = ()
    """Where other profiles keep their logs. We change nothing there, but what those logs cite is in use."""
    other_attachments: tuple[Path, ...] = ()
    """Where profiles keep images and uploads, if not in the home. Another home may share those."""
    unknown_roots: tuple[tuple[str, str], ...] = ()
    """Each profile, with a kind of folder, that sets the folder in a way that only DSH can work out."""

    @property
    def state(self) -> Path:
        """Our own folder. It is outside `sessions/`, where one stray folder empties DSH's list."""
        return self.root / "dshkeep"

    @property
    def caches(self) -> Path:
        return self.storages / "session_projcache" / "sessions"

    def cache_of(self, id: str) -> Path | None:
        """None for an id that cannot be a file's name."""
        return path if (path := self.caches / f"{id}.json").parent == self.caches else None

    def portable(self, path: Path | str) -> str:
        """`path` as we record it: relative if it is in the home, so that a moved or copied home stays whole."""
        text, prefix = str(path), os.path.join(self.root, "")
        return text[len(prefix) :].replace(os.sep, "/") if text.startswith(prefix) else text

    def locate(self, portable: str) -> Path:
        return self.root / portable


def default_root(dsh_home: str | None) -> str:
    return (dsh_home or "").strip() or os.path.join("~", ".dsh")


def usual_roots(home: Home) -> list[Path]:
    """The homes that this user's DSH, or the owner's, runs on, if `home` is another one, such as a copy."""
    roots = {os.path.realpath(absolute(default_root(given))) for given in (os.environ.get("DSH_HOME"), None)}
    if theirs := folder_of_other_owner(home.root):
        roots.add(os.path.realpath(os.path.join(theirs, ".dsh")))
    return [Path(root) for root in sorted(roots - {os.path.realpath(home.root)}) if os.path.isdir(root)]


def find_home(
    root: str | None = None, sessions: str | None = None, storages: str | None = None, *, may_be_new: bool = False
) -> Home:
    """The home that the options and the environment name. `engine.roots` adds what its profiles say."""
    base = absolute(root or default_root(os.environ.get("DSH_HOME")))
    home = Home(
        root=base,
        sessions=absolute(sessions) if sessions else base / "sessions",
        storages=absolute(storages) if storages else base / "storages",
        temp=_temp_folder(),
    )
    for given in (sessions, storages):
        if given and not absolute(given).is_dir() and not (may_be_new and absolute(given).is_relative_to(base)):
            raise Problem("no-folder", path=str(absolute(given)))
    if not sessions and not may_be_new and not base.is_dir():
        raise Problem("no-home", path=str(base))
    return home


def absolute(path: str) -> Path:
    # Links stay unresolved: DSH names its Windows lock after the path as given.
    return Path(os.path.abspath(os.path.expanduser(path)))


@cache
def longest_path() -> int:
    """Node, and so DSH, goes past Windows' limit whatever this setting says. Python does not."""
    if sys.platform == "win32":
        import winreg

        settings = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, settings) as key:
            if winreg.QueryValueEx(key, "LongPathsEnabled")[0]:
                return sys.maxsize
        return 259
    return sys.maxsize


def _temp_folder() -> Path:
    """Node's `os.tmpdir()`. Python's own choice differs, and probes by writing."""
    names = ("TEMP", "TMP") if os.name == "nt" else ("TMPDIR", "TMP", "TEMP")
    return absolute(next(filter(None, map(os.environ.get, names)), "/tmp"))


def log_format(name: str) -> int | None:
    """The format version in a log's file name, or None for any other file."""
    match = _LOG_NAME.fullmatch(name)
    return int(match[1] or 0) if match else None


def log_name(version: int, compressed: bool) -> str:
    return f"session{f'.v{version}' if version else ''}.jsonl{'.zstd' if compressed else ''}"


def _escaped(text: str) -> str:
    def units(unsafe: re.Match[str]) -> str:
        return "~" + unsafe[0].encode("utf-16-be", "surrogatepass").hex("~", 2).upper()

    return _UNSAFE.sub(units, text)


@lru_cache
def project_name(cwd: str | None) -> str:
    if cwd is None:
        return "_no-cwd"
    readable = _escaped(_SEPARATORS.sub("-", cwd)).lstrip("-")
    return f"--{(readable or 'root')[:251]}--"


def session_folder(sessions: Path, cwd: str | None, id: str) -> Path:
    if not id:
        raise ValueError("the session has no id")
    return sessions.joinpath(project_name(cwd), "~002E" * len(id) if id in (".", "..") else _escaped(id))


def id_of_folder(name: str) -> str:
    """The session id that DSH escaped into this folder name."""
    if "~" not in name:
        return name
    return well_formed(_ESCAPED_UNIT.sub(lambda unit: chr(int(unit[1], 16)), name))


def well_formed(text: str) -> str:
    """`text` with surrogate pairs joined and lone halves replaced, so that it can be encoded."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
