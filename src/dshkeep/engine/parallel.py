"""Spreading a read-only job over the cores, at a start-up cost small enough for `ls`."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import TypeVar

from dshkeep import jsonio

Job = TypeVar("Job")
Result = TypeVar("Result")
_MOST_PROCESSES = 8
_MOST_BATCHES = 256  # A batch's number is one byte, which a pipe hands to exactly one reader.
_WORTH_SPAWNING_SECONDS = 0.3


def map_in_processes(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    shape: type[Result],
    jobs_per_process: int,
    progress: Callable[[int, int], None] | None = None,
) -> list[Result]:
    """The results of `work`, in no particular order. They must survive JSON, and `work` must survive pickling."""
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, len(jobs) // jobs_per_process)
    size = len(jobs) // _MOST_BATCHES + 1
    batches = [jobs[start : start + size] for start in range(0, len(jobs), size)]
    run = partial(_run, work)

    def report(batches_done: int) -> None:
        if progress:
            progress(min(batches_done * size, len(jobs)), len(jobs))

    done: dict[int, list[Result]] = {}
    if count > 1:
        done = _forked(run, batches, shape, count, report) if _can_fork() else _spawned(run, batches, count, report)
    # Also what a worker that died left undone: doing that here shows why.
    for number, batch in enumerate(batches):
        if number not in done:
            report(len(done))
            done[number] = run(batch)
    if batches:
        report(len(batches))
    return [result for number in range(len(batches)) for result in done[number]]


def _run(work: Callable[[Job], Result], batch: Sequence[Job]) -> list[Result]:
    return list(map(work, batch))


def _can_fork() -> bool:
    # Only Linux's system libraries are safe in the child of a process with threads.
    return hasattr(os, "fork") and (sys.platform == "linux" or threading.active_count() == 1)


def _forked(
    run: Callable[[Sequence[Job]], list[Result]],
    batches: list[Sequence[Job]],
    shape: type[Result],
    count: int,
    report: Callable[[int], None],
) -> dict[int, list[Result]]:
    """Every process, this one included, takes the next batch's number from one pipe."""
    done: dict[int, list[Result]] = {}
    if sys.platform != "win32":
        read = jsonio.Reader(dict[str, list[shape]])  # type: ignore[valid-type]
        parent, in_background = os.getpid(), threading.active_count() > 1
        queue, filling = os.pipe()
        os.write(filling, bytes(range(len(batches))))
        os.close(filling)
        with ExitStack() as cleanup:
            cleanup.callback(os.close, queue)
            answers = []
            for _ in range(1, count):
                ours, theirs = os.pipe()
                answer = cleanup.enter_context(open(ours, "rb"))
                try:
                    # Python warns of any fork beside other threads. The child only reads files, and takes no lock.
                    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                        pid = os.fork()
                except OSError:
                    os.close(theirs)
                    break
                if pid == 0:
                    try:
                        _close_all_but(queue, theirs)
                        os.nice(10 * in_background)  # The server runs beside DSH, which comes first.
                        share = {str(n): run(batches[n]) for n in _numbers(queue) if os.getppid() == parent}
                        with open(theirs, "wb") as pipe:
                            pipe.write(jsonio.encode(share))
                    finally:
                        os._exit(0)
                cleanup.callback(os.waitpid, pid, 0)
                cleanup.callback(os.kill, pid, signal.SIGKILL)
                os.close(theirs)
                answers.append(answer)
            for number in _numbers(queue):
                report(number)
                done[number] = run(batches[number])
            for answer in answers:
                with suppress(ValueError):
                    done |= {int(number): results for number, results in read(answer.read()).items()}
    return done


def _numbers(queue: int) -> Iterator[int]:
    while taken := os.read(queue, 1):
        yield taken[0]


def _close_all_but(*kept: int) -> None:
    """An inherited descriptor may be a lock, which would stay held after the parent let go of it."""
    gc.disable()  # An inherited file object, if collected, would close whatever has its number by then.
    for descriptor in {int(name) for name in os.listdir("/dev/fd")} - {0, 1, 2, *kept}:
        with suppress(OSError):
            os.close(descriptor)


def _spawned(
    run: Callable[[Sequence[Job]], list[Result]],
    batches: list[Sequence[Job]],
    count: int,
    report: Callable[[int], None],
) -> dict[int, list[Result]]:
    """New interpreters are slow to start, so they get only what is left after a while."""
    done: dict[int, list[Result]] = {}
    deadline = time.monotonic() + _WORTH_SPAWNING_SECONDS
    while len(done) < len(batches) and time.monotonic() < deadline:
        report(number := len(done))
        done[number] = run(batches[number])
    if rest := batches[len(done) :]:
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import get_context

        pool = ProcessPoolExecutor(count, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
        try:
            with suppress(BrokenExecutor):
                for results in pool.map(run, rest):
                    done[len(done)] = results
                    report(len(done))
        finally:
            pool.shutdown(cancel_futures=True)
    return done
