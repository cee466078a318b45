"""Telling a copy of a log or of a cache by what is in it, whatever a person or a sync tool has called it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from typing import NamedTuple

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import envelopes_backwards, read_header

_CACHE_IDENTITY = re.compile(rb'"identity":\s*\{[^{}]*?"createdAt":\s*(\d+)')
_TABLES = re.compile(rb'"tables":\s*\{')
_HEAD = 4096
_SAID = ("user/message", "assistant/message")


class Claim(NamedTuple):
    """The session that a file says it is about. A cache gives no id."""

    id: str | None
    created: int


def claim_of(path: str) -> Claim | None:
    with suppress(OSError), FileIO(path) as file:
        with suppress(ValueError):
            header = read_header(file)
            return Claim(header.id, header.created_at)
        file.seek(0)
        if (identity := _CACHE_IDENTITY.search(file.read(_HEAD))) and not _is_in_a_table(identity):
            return Claim(None, int(identity[1]))
    return None


def holds_many_caches(path: str) -> bool:
    """Whether it is a copy of the one file in which DSH 0.1.1 keeps every session's cache. No session owns that."""
    with suppress(OSError), FileIO(path) as file:
        return bool((identity := _CACHE_IDENTITY.search(file.read(_HEAD))) and _is_in_a_table(identity))
    return False


def _is_in_a_table(identity: re.Match[bytes]) -> bool:
    return bool(_TABLES.search(identity.string, 0, identity.start()))


def has_own_turns(copy: str, current: str) -> bool:
    """Whether a copy of a log holds messages that the log never had, as when an older DSH went on in it.

    Rows are compared by their times, which survive a migration, a repair and the deletion of their turn.
    """
    said = {time for kind, time in _row_times(copy) if kind in _SAID}
    return bool(said and said.difference(time for _, time in _row_times(current)))


def _row_times(path: str) -> Iterator[tuple[str, int]]:
    with suppress(OSError, ValueError), FileIO(path) as log:
        for chunk in frames.chunks(log):
            yield from ((row.type, row.time) for row in envelopes_backwards(chunk))
