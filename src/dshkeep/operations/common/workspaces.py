"""From a workspace as typed to the folder that sessions were started in."""

from __future__ import annotations

import ntpath
import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress

from dshkeep.dsh.home import absolute
from dshkeep.errors import Problem

_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_MOST_LISTED = 20


def workspace_key(path: str) -> str:
    """Equal for two spellings of one folder. A Windows path is understood on any system."""
    if _WINDOWS_PATH.match(path) and os.name != "nt":
        return ntpath.normcase(ntpath.normpath(path))
    real = os.path.realpath(absolute(path))
    if os.name == "nt":
        return os.path.normcase(real)
    # On macOS, names that differ only in case or Unicode form are one folder, and `realpath` does not say so.
    with suppress(OSError, ValueError):
        return f"{(status := os.stat(real)).st_dev}:{status.st_ino}"
    return unicodedata.normalize("NFC", real).casefold() if sys.platform == "darwin" else real


def _endings(path: str) -> list[str]:
    """Such as `app`, `old/app` and `home/old/app`."""
    names = re.findall(r"[^\\/]+", unicodedata.normalize("NFC", path))
    return ["/".join(names[-count:]) for count in range(1, len(names) + 1)]


def workspace_names(paths: Collection[str]) -> dict[str, str]:
    """Each folder's name, with as many of those above it as tell it from the others."""
    counts = Counter(ending for path in paths for ending in _endings(path))
    return {path: next((each for each in _endings(path) if counts[each] == 1), path) for path in paths}


def meant_workspace(typed: str, known: Collection[str], tell: Callable[[Problem], None], *, reading: bool) -> str:
    """The one of `known` with that path or name, or when `reading`, around that folder. Else `typed`, with a note."""
    by_key = {workspace_key(path): path for path in sorted(known)}
    if workspace_key(typed) in by_key:
        return typed
    name = unicodedata.normalize("NFC", typed.replace("\\", "/").rstrip("/"))
    named = sorted({path for path in known if name in _endings(path)})
    if len(set(map(workspace_key, named))) > 1:
        raise Problem("ambiguous-workspace", text=typed, paths=named)
    # A mistyped name is no folder, and so does not count as part of the project that the user stands in.
    is_folder = os.path.isdir(folder := absolute(typed))
    if named and not is_folder:
        return named[0]
    above = (by_key.get(workspace_key(str(each))) for each in folder.resolve().parents) if is_folder else ()
    if guess := next(filter(None, (*named, *above)), None):
        tell(Problem("workspace-assumed" if reading else "workspace-suggested", text=typed, path=guess))
        return guess if reading else typed
    if paths := sorted(by_key.values()):
        listed = [*paths[:_MOST_LISTED], *(["…"] if len(paths) > _MOST_LISTED else [])]
        tell(Problem("unknown-workspace", text=typed, workspaces=listed))
    return typed
