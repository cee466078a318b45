"""Logs of formats before 4. They are never renumbered, since only DSH's migration knows all that cites a seq."""

from __future__ import annotations

from collections.abc import Iterable

from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.log.rules import need
from dshkeep.dsh.log.surface import Inbox


def _first_seq(row: Json) -> int:
    return int(row["seq"] if "seq" in row else row["seq0"])


def _next_seq(row: Json) -> int:
    """A packed row of format 0 stands for one seq per fragment."""
    return _first_seq(row) + (1 if "seq" in row else len(row["data"]["dt"]) + 1)


def _seq_after(row: Json, expected: int) -> int:
    need(_first_seq(row) == expected, f"row {expected}: the seqs have a gap or a repeat")
    return _next_seq(row)


def check_seqs(rows: Iterable[Json]) -> None:
    expected = 0
    for row in rows:
        expected = _seq_after(row, expected)


class OlderReplay:
    """What can be followed in every format: the seqs, and the messages that wait."""

    def __init__(self) -> None:
        self.count = 0
        self.inbox = Inbox()

    def accept(self, row: Json) -> None:
        self.count = _seq_after(row, self.count)
        if row["type"] == "agent/inbox/spliced":
            self.inbox.splice(row["data"])


def runs(rows: list[Json]) -> list[list[Json]]:
    """Each step back starts a new log from the rows below that seq. The one with the latest turns comes first.

    An overtaken log is kept only if it has messages of its own.
    """
    earlier: list[list[Json]] = []
    current: list[Json] = []
    for row in rows:
        if current and _first_seq(row) < _next_seq(current[-1]):
            shared = [each for each in current if _next_seq(each) <= _first_seq(row)]
            if any(each["type"] in ("user/message", "assistant/message") for each in current[len(shared) :]):
                earlier.append(current)
            current = shared
        current.append(row)
    for run in (found := [current, *earlier]):
        check_seqs(run)
    return found
