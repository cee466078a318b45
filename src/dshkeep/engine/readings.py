"""Reading many files, but none twice: a plan is made again before it is applied, and the page asks again and again."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from dshkeep.dsh.stamps import Stamp, stamp_of
from dshkeep.engine.parallel import map_in_processes

Job = TypeVar("Job")
Result = TypeVar("Result")
_FILES_PER_PROCESS = 25


class Readings(Generic[Job, Result]):
    def __init__(self, read: Callable[[Job], Result], shape: type[Result], lasts: Callable[[Result], bool]) -> None:
        """`lasts` is false of a failure, which may pass although the file stays as it is."""
        self._read, self._shape, self._lasts = partial(_stamped, read), shape, lasts
        self._known: dict[str, tuple[Stamp, Result]] = {}

    def of(self, files: Mapping[str, Job], progress: Callable[[int, int], None]) -> dict[str, Result]:
        """The result for each path. Do not change them."""
        earlier = self._known
        known = {path: earlier[path] for path in files if path in earlier and earlier[path][0] == stamp_of(path)}
        unread = [each for each in files.items() if each[0] not in known]
        shape: Any = tuple[str, Stamp, self._shape]  # type: ignore[name-defined]
        for path, stamp, result in map_in_processes(self._read, unread, shape, _FILES_PER_PROCESS, progress):
            known[path] = stamp, result
        self._known = {path: each for path, each in known.items() if self._lasts(each[1])}
        return {path: known[path][1] for path in files}


def _stamped(read: Callable[[Job], Result], file: tuple[str, Job]) -> tuple[str, Stamp, Result]:
    # The stamp first, so that a write during the reading counts as a change.
    return file[0], stamp_of(file[0]), read(file[1])
