"""Spreading a read-only job over the cores, at a start-up cost small enough for `ls`."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from dshkeep import jsonio

Job = TypeVar("Job")
Result = TypeVar("Result")
_MOST_PROCESSES = 8


def map_in_processes(
    work: Callable[[Job], Result], jobs: Sequence[Job], shape: type[Result], jobs_per_process: int
) -> list[Result]:
    """The results of `work`, in no particular order. They must survive a round trip through JSON."""
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, len(jobs) // jobs_per_process)
    if sys.platform == "win32" or count < 2 or threading.active_count() > 1:
        return list(map(work, jobs))
    read = jsonio.Reader(list[shape])  # type: ignore[valid-type]
    children = []
    try:
        for index in range(1, count):
            ours, theirs = os.pipe()
            if (pid := os.fork()) == 0:
                try:
                    os.close(ours)
                    with open(theirs, "wb") as pipe:
                        pipe.write(jsonio.encode(list(map(work, jobs[index::count]))))
                finally:
                    os._exit(0)
            os.close(theirs)
            children.append((pid, open(ours, "rb"), jobs[index::count]))  # noqa: SIM115
        results = list(map(work, jobs[::count]))
        for _, answer, share in children:
            try:
                results += read(answer.read())
            except ValueError:
                results += map(work, share)  # The child died. Doing its share here shows why.
        return results
    finally:
        for pid, answer, _ in children:
            answer.close()
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
