"""The whole difference between a project's file and a session's."""

from __future__ import annotations

import difflib
from itertools import islice
from pathlib import Path
from typing import Literal

Unshown = Literal["binary", "too-large"]

_LARGEST = 4 << 20
_SNIFFED = 8000


def why_unshown(old: Path, new: Path) -> Unshown | None:
    for path in filter(Path.exists, (old, new)):
        with path.open("rb") as file:
            if b"\0" in file.read(_SNIFFED):
                return "binary"
        if path.stat().st_size > _LARGEST:
            return "too-large"
    return None


def diff_of(old: Path, new: Path) -> list[str]:
    """Unified, without its two heading lines. A missing file counts as empty."""
    if why_unshown(old, new):
        return []
    contents = [path.read_bytes() if path.exists() else b"" for path in (old, new)]
    before, after = map(_lines, contents)
    lines = list(islice(difflib.unified_diff(before, after, lineterm=""), 2, None))
    had_newline, has_newline = (content.endswith(b"\n") for content in contents)
    if all(contents) and had_newline != has_newline:
        lines.append("\\ Newline added at end of file" if has_newline else "\\ No newline at end of file")
    return lines


def _lines(content: bytes) -> list[str]:
    """Carriage returns and bytes that are not UTF-8 are made visible, or a change in them would show as none."""
    return (
        content.decode(errors="backslashreplace").replace("\r", "␍").removesuffix("\n").split("\n") if content else []
    )
