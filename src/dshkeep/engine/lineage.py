"""Which sessions share their first rows, whatever their headers say."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from dshkeep.dsh.session import Session

# A header and the rows after it are stamped separately, and clocks get corrected.
_SLACK_MS = 60_000


class Lineage:
    """It opens few logs: those of forks, and of sessions that were in use at the time of a fork's first row."""

    def __init__(self, sessions: Sequence[Session], forks: Iterable[Session]) -> None:
        """Finds the relatives, among `sessions`, of each of `forks`."""
        self._by_opening: dict[str, list[Session]] = defaultdict(list)
        begun = sorted(fork.read_descent().begun for fork in forks)
        if not begun:
            return
        for each in sessions:
            first, last = each.created - _SLACK_MS, each.last_active + _SLACK_MS
            if each.seeded or bisect_left(begun, first) < bisect_right(begun, last):
                for message in each.read_descent().opening:
                    self._by_opening[message].append(each)

    def relatives(self, session: Session) -> list[Session]:
        opening = session.descent.opening if session.descent else ()
        found = {each.folder: each for message in opening for each in self._by_opening.get(message, ())}
        return [each for each in found.values() if each.id != session.id]

    def source(self, fork: Session) -> Session | None:
        """The session that it was forked from, or if that is gone, the nearest one before it."""
        cuts = fork.read_descent().cuts

        def depth(each: Session) -> int:
            return len(each.read_descent().cuts)

        def nearness(each: Session) -> tuple[int, bool]:
            # Sibling forks have the same cuts. Prefer the one that was in use when the next fork was made.
            return depth(each), each.created <= cuts[depth(each)] <= each.last_active + _SLACK_MS

        earlier = (each for each in self.relatives(fork) if depth(each) < len(cuts))
        return max(
            (each for each in earlier if each.read_descent().cuts == cuts[: depth(each)]), key=nearness, default=None
        )


def name_sources(sessions: Sequence[Session]) -> None:
    """Give each fork whose header names no source the one that its rows point to."""
    forks = [each for each in sessions if each.is_unnamed_fork]
    lineage = Lineage(sessions, forks)
    for fork in forks:
        fork.parent = source.id if (source := lineage.source(fork)) else None


def of_lost_sources(sessions: Sequence[Session]) -> Lineage:
    """For the forks whose `parent` is unknown, or not among `sessions`."""
    ids = {each.id for each in sessions}
    return Lineage(sessions, (each for each in sessions if each.seeded and each.parent not in ids))


def connected(ids: set[str], ties: Sequence[set[str]]) -> set[str]:
    """`ids`, and all that a chain of `ties` leads to."""
    while more := {id for tie in ties if tie & ids for id in tie} - ids:
        ids = ids | more
    return ids
