"""Whether the file that a tool read an image from may go to the trash. It is the user's file, so any doubt keeps it."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable
from pathlib import Path

from dshkeep.dsh.attachments import id_of_file
from dshkeep.dsh.home import Home
from dshkeep.dsh.log.images import Shown
from dshkeep.engine.trash import Part
from dshkeep.errors import Problem, cause_of

_MAGIC = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_SYSTEM = "bin boot dev etc lib lib32 lib64 nix opt proc run sbin snap sys usr var Applications Library System"
_USERS_WITHIN_SYSTEM = ("/var/tmp", "/var/folders", "/var/home", "/run/media")
_WINDOWS_SYSTEM = ("SystemRoot", "ProgramFiles", "ProgramFiles(x86)", "ProgramData")
# DSH installs as a Node or a Python package, and the variable is seldom set.
_PACKAGES = {"node_modules", "site-packages", "dist-packages"}


def source_part(home: Home, image: Shown) -> Part:
    """Raises the reason why the file stays."""
    named = image.path or ""
    if not os.path.isabs(named) or "\0" in named:
        raise Problem("source-gone", path=named)
    path = Path(os.path.realpath(os.path.dirname(named)), os.path.basename(named))
    if _is_protected(home, path):
        raise Problem("source-protected", path=named)
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode) or not _is_image(path):
            raise Problem("source-not-image", path=named)
        # DSH may have converted what it stored. Then only the times can tell, and a move changes just the ctime.
        is_older = max(status.st_mtime_ns, status.st_ctime_ns) // 1_000_000 <= image.time
        if not is_older and id_of_file(path) != image.attachment:
            raise Problem("source-changed", path=named)
    except (FileNotFoundError, NotADirectoryError):
        raise Problem("source-gone", path=named) from None
    except OSError as error:
        raise Problem("source-unreachable", path=named, cause=cause_of(error)) from None
    if not os.access(path.parent, os.W_OK):
        raise Problem("source-read-only", path=named)
    return Part("source", str(path), status.st_size)


def _is_image(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_MAGIC.match(file.read(12)))


def _is_protected(home: Home, path: Path) -> bool:
    def within(folders: Iterable[Path | str | None]) -> bool:
        # Some file systems ignore case.
        return any(Path(str(path).lower()).is_relative_to(os.path.realpath(each).lower()) for each in folders if each)

    if within([home.root, home.sessions, home.storages, os.environ.get("DSH_INSTALL")]) or _PACKAGES & set(path.parts):
        return True
    if os.name == "nt":
        return within(map(os.environ.get, _WINDOWS_SYSTEM))
    return within(f"/{name}" for name in _SYSTEM.split()) and not within(_USERS_WITHIN_SYSTEM)
