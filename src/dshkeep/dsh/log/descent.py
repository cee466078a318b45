"""Where a log's first rows came from. Since DSH 0.2.2, a fork's header no longer names its source."""

from __future__ import annotations

from contextlib import suppress
from io import FileIO

from msgspec import Struct

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import rows_of_type


class Descent(Struct, array_like=True, gc=False):
    opening: tuple[str, ...] = ()
    """Its first system prompt and its first message, by time and id. A fork inherits both, so relatives share them.

    Two, because deleting the first turn takes the message, and format 0 has no row for the system prompt.
    """
    begun: int = 0
    """The time of the earlier of those."""
    cuts: tuple[int, ...] = ()
    """The time of each marker that ends inherited rows. A fork has its source's, and then one of its own."""


def read_descent(log_path: str, *, seeded: bool) -> Descent:
    """As far as the log can be read."""
    firsts: dict[str, tuple[int, object]] = {}
    cuts: list[int] = []
    with suppress(OSError, ValueError), FileIO(log_path) as log:
        for chunk in frames.chunks(log):
            for kind in {"system/message", "user/message"} - firsts.keys():
                for row in rows_of_type(chunk, kind)[:1]:
                    message = row.data.get("message", row.data)
                    firsts[kind] = row.time, message.get("id") if isinstance(message, dict) else None
            if seeded:
                cuts += [row.time for row in rows_of_type(chunk, "session/end-seed") if row.data.get("inherited")]
            elif "user/message" in firsts:
                break
    opening = sorted((time, str(id)) for time, id in firsts.values() if id)
    return Descent(tuple(f"{time}:{id}" for time, id in opening), opening[0][0] if opening else 0, tuple(cuts))
