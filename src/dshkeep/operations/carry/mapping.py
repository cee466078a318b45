"""Where a folder of another computer is on this one."""

from __future__ import annotations

import ntpath
import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from dshkeep.dsh.home import absolute
from dshkeep.errors import BadUsage

_WINDOWS = re.compile(r"[A-Za-z]:(?:[\\/]|$)|\\\\")
_STARTS_A_PATH = re.compile(r"[A-Za-z]:(?:[\\/]|$)|[\\/~]|\.\.?(?:[\\/]|$)")
_MOUNTED_DRIVE = re.compile(r"/mnt/([a-z])(?=/|$)")
_WSL_HOSTS = ("wsl$", "wsl.localhost")


class PathMap:
    """Pairs of prefixes. Calling it gives a path's new place, or the path itself if no prefix fits."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self.pairs = sorted(pairs, key=lambda pair: -len(_names(pair[0])))

    @classmethod
    def parse(cls, typed: Iterable[str]) -> PathMap:
        """From texts of the form OLD=NEW."""
        return cls(map(_pair, typed))

    def __call__(self, path: str) -> str:
        for old, new in self.pairs:
            if (rest := below(path, old)) is not None:
                return os.path.join(new, *rest)
        return path

    def unused(self, paths: Iterable[str]) -> list[str]:
        """The prefixes that fit none of `paths`, and so were probably mistyped."""
        distinct = set(paths)
        return [old for old, _ in self.pairs if all(below(path, old) is None for path in distinct)]


def _pair(typed: str) -> tuple[str, str]:
    """A path may hold `=` too. The one that divides the two is the one before the start of a path."""
    signs = [at for at, character in enumerate(typed) if character == "="]
    if len(signs) > 1:
        signs = [at for at in signs if _STARTS_A_PATH.match(typed, at + 1)]
    old, new = (typed[: signs[0]].strip(), typed[signs[0] + 1 :].strip()) if len(signs) == 1 else ("", "")
    if not (old and new):
        raise BadUsage("bad-map", text=typed)
    new = absolute_here(new) if _WINDOWS.match(new) or new.startswith("/") else new
    return typed_prefix(old), os.path.realpath(absolute(new))


def typed_prefix(text: str) -> str:
    """A path of any system stays as it is. `~` and a relative path are this computer's."""
    return text if _WINDOWS.match(text) or text.startswith("/") else str(absolute(text))


def _names(path: str) -> list[str]:
    """The root, then each folder. A backslash divides only in a Windows path."""
    if not _WINDOWS.match(path):
        return ["/" if path.startswith("/") else "", *filter(None, posixpath.normpath(path).split("/"))]
    path = ntpath.normpath(re.sub(r"^\\\\\?\\(UNC\\)?", lambda prefix: "\\\\" if prefix[1] else "", path))
    return ["\\\\"] * path.startswith("\\\\") + list(filter(None, path.split("\\")))


def below(path: str, prefix: str) -> list[str] | None:
    """The folders that lead from `prefix` to `path`, or None if it lies elsewhere. Windows paths ignore case."""
    names, start = _names(path), _names(prefix)
    fold = str.lower if _WINDOWS.match(path) else str
    ours, theirs = ([fold(unicodedata.normalize("NFC", name)) for name in each] for each in (names, start))
    return names[len(start) :] if ours[: len(start)] == theirs else None


def absolute_here(path: str) -> str:
    """DSH does not list a session whose folder is another system's. WSL's spelling stands in for it."""
    if os.name == "nt":
        if drive := _MOUNTED_DRIVE.match(path):
            return ntpath.normpath(f"{drive[1].upper()}:/{path[drive.end() :]}")
        return ntpath.abspath(path) if path.startswith("/") else path
    if not _WINDOWS.match(path):
        return path
    root, *names = _names(path)
    if root != "\\\\":
        return posixpath.join("/mnt", root[0].lower(), *names)
    return posixpath.join("/", *(names[2:] if names and names[0].lower() in _WSL_HOSTS else ["mnt", *names]))


def suggestion(path: str, known: Iterable[str] = ()) -> str | None:
    """A folder here that is probably the workspace `path`. `known` are this home's workspaces."""
    if os.path.isabs(direct := absolute_here(path)) and os.path.isdir(direct):
        return direct
    names, workspaces = _names(path)[1:], sorted(set(filter(os.path.isabs, known)))
    above = (str(parent) for each in workspaces for parent in Path(each).parents if parent != parent.parent)
    bases = dict.fromkeys([os.path.expanduser("~"), *above])
    # The more of its last folders match, the likelier. Among equals, one that DSH already lists is.
    for start in range(len(names)):
        found = [folder for base in bases if os.path.isdir(folder := os.path.join(base, *names[start:]))]
        if found:
            return min(found, key=lambda folder: folder not in workspaces)
    return None
