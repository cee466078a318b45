"""What logs cite, by way of the index: only what is new is read. It is for sizes and names, never for destroying."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from dshkeep.dsh.log.cited import Cited, read_cited, read_result
from dshkeep.dsh.session import Session
from dshkeep.dsh.stamps import stamp_of
from dshkeep.engine.catalog import effort
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.store import Store

_FILES_PER_PROCESS = 200
_Job = tuple[str, Cited | None, bool]
"""A path, the earlier reading of it, and whether it is a spilled result."""


def _read(job: _Job) -> Cited | None:
    path, earlier, is_result = job
    return read_result(path) if is_result else read_cited(path, earlier)


def _read_all(store: Store, jobs: list[_Job]) -> list[Cited | None]:
    read: list[Cited | None] = map_in_processes(_read, jobs, Cited | None, _FILES_PER_PROCESS, store.progress)  # type: ignore[arg-type]
    store.memory.unindexed += sum(effort(each.size) for each in read if each)
    return read


def read_sessions(store: Store, sessions: Iterable[Session]) -> None:
    """Fill in `cited`. It stays None where there is no log, or none that can be read."""
    unread = [each for each in sessions if each.cited is None and each.log and each.problem != "unreadable"]
    jobs = [(each.log_path or "", each.cited_before, False) for each in unread]
    for session, cited in zip(unread, _read_all(store, jobs), strict=True):
        session.cited, session.cited_before = cited, None


def read_others(store: Store, logs: Collection[str], results: Collection[str]) -> dict[str, Cited | None]:
    """For files that are not a session's current log."""
    known = store.memory.others
    # The stamps first, so that a write during the reading counts as a change.
    stamps = {path: stamp_of(path) for path in (*logs, *results)}
    unread = [path for path, stamp in stamps.items() if path not in known or known[path][0] != stamp]
    for path, cited in zip(unread, _read_all(store, [(path, None, path in results) for path in unread]), strict=True):
        known.pop(path, None)
        if cited:
            known[path] = stamps[path], cited
    return {path: each[1] if (each := known.get(path)) else None for path in stamps}
