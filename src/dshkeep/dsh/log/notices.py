"""The notices by which a log says where DSH has put output that was too long for it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from io import FileIO

from dshkeep import quickbytes
from dshkeep.dsh.log import frames
from dshkeep.dsh.stamps import Stamp, stamp_of

# DSH's own words before a path. A listing of the temp folder mentions files too, but does not own them.
OF_COMMANDS = (b"full output: ",)
_OPENINGS = (*OF_COMMANDS, b"stored at: ", b'\\"locator\\":')
_PATH = re.compile(
    rb'(?:, | ?\\")?((?:/|[A-Za-z]:)(?:(?!: )[^"\\]|\\[\\u]){0,1000}?'
    rb"(?:session-[0-9a-f]{12}[\\/]+[0-9a-f]{12}-[\w.~-]*\w|dsh-subprocess-\d+-\d+-[0-9a-f]{12}-\w+\.log))"
)
_TIME = re.compile(rb'"time": ?(\d{1,16})')

Notices = dict[str, int]
"""Each path, with the time of the first row that announces it."""


def add_notices(chunk: bytes, found: Notices, openings: tuple[bytes, ...] = _OPENINGS) -> None:
    for at, path in _paths(chunk, openings):
        stamp = _TIME.search(chunk, chunk.rfind(b"\n", 0, at) + 1)
        time = int(stamp[1]) if stamp else 0
        found[path] = min(time, found.get(path, time))


def announced_in(line: bytes) -> set[str]:
    return {path for _, path in _paths(line, _OPENINGS)}


def _paths(rows: bytes, openings: tuple[bytes, ...]) -> Iterator[tuple[int, str]]:
    for opening in openings:
        at = 0
        while (at := quickbytes.find(rows, opening, at)) >= 0:
            at += len(opening)
            while match := _PATH.match(rows, at):  # One notice of a job names two files: its output and its errors.
                at = match.end()
                with suppress(ValueError):
                    yield at, json.loads(b'"%s"' % match[1])


def notices_in(log_path: str | None, openings: tuple[bytes, ...] = _OPENINGS) -> tuple[Notices, bool]:
    """Those that can be read, and whether that is all. Do not change them."""
    return _notices_in(log_path, openings, stamp_of(log_path) if log_path else None)


@lru_cache(maxsize=1 << 14)  # Remembered, because applying a plan makes it a second time.
def _notices_in(log_path: str | None, openings: tuple[bytes, ...], _version: Stamp) -> tuple[Notices, bool]:
    found: Notices = {}
    if log_path:
        try:
            with FileIO(log_path) as log:
                for chunk in frames.chunks(log):
                    add_notices(chunk, found, openings)
        except (OSError, ValueError):
            return found, False
    return found, True
