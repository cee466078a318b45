"""Spreading a read-only job over the cores. Workers only save time: what they leave undone is done here."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from dshkeep import jsonio

Job = TypeVar("Job")
Result = TypeVar("Result")
_Batches = Mapping[int, Sequence[Any]]
_MOST_PROCESSES = 8
_MOST_BATCHES = 128
_WORTH_SPAWNING_SECONDS = 0.3
_PATIENCE_SECONDS = 2.0
_GLANCE_SECONDS = 0.05

abandonment: ContextVar[threading.Event | None] = ContextVar("abandonment", default=None)
"""From a caller that only reads, and may lose interest. Once another thread sets it, the work raises `Abandoned`."""


class Abandoned(Exception):
    pass


def stop_if_abandoned() -> None:
    if (event := abandonment.get()) and event.is_set():
        raise Abandoned


def map_in_processes(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    shape: type[Result],
    jobs_per_process: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    """The results of `work`, in order. They must survive JSON, and `work` and `jobs` must survive pickling."""
    return [result for batch in stream_in_processes(work, jobs, shape, jobs_per_process, progress) for result in batch]


def stream_in_processes(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    shape: type[Result],
    jobs_per_process: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Generator[list[Result], None, None]:
    """The same in batches, each as soon as all before it are done. Closing the stream ends the workers."""
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, len(jobs) // jobs_per_process)
    size = len(jobs) // _MOST_BATCHES + 1
    waiting = dict(enumerate(jobs[start : start + size] for start in range(0, len(jobs), size)))
    early: dict[int, list[Result]] = {}
    given = 0

    def finish(number: int, results: list[Result]) -> Iterator[list[Result]]:
        nonlocal given
        early[number] = results
        del waiting[number]
        progress(min((given + len(early)) * size, len(jobs)), len(jobs))
        while given in early:
            yield early.pop(given)
            given += 1

    def work_here(until: float) -> Iterator[list[Result]]:
        while waiting and time.monotonic() < until:
            stop_if_abandoned()
            number = next(iter(waiting))
            yield from finish(number, list(map(work, waiting[number])))

    if count > 1 and not _can_fork():
        yield from work_here(time.monotonic() + _WORTH_SPAWNING_SECONDS)  # New interpreters are slow to start.
    if count > 1 and waiting:
        read = jsonio.Reader(list[shape])  # type: ignore[valid-type]
        # A forked worker already has the batches, so it is sent only their numbers.
        inherited = waiting if _can_fork() else None
        orders = {number: number if inherited else batch for number, batch in waiting.items()}
        with ExitStack() as cleanup:
            for number, answer in _answers(_start_workers(work, inherited, count, cleanup), orders):
                yield from finish(number, read(answer))
    # If `work` raised in a worker, it now raises here, where the caller sees why.
    yield from work_here(float("inf"))


def _can_fork() -> bool:
    # Only Linux's system libraries are safe in the child of a process with threads. A fork server would avoid
    # that, but before Python 3.14 it runs code for anyone who reaches its socket, a model's sandboxed shell included.
    return hasattr(os, "fork") and (sys.platform == "linux" or threading.active_count() == 1)


def _start_workers(
    work: Callable[[Job], Result], inherited: _Batches | None, count: int, cleanup: ExitStack
) -> dict[Any, int]:
    """The connection to each worker that could be started, and its process id. `cleanup` kills them."""
    from multiprocessing import get_context

    context: Any = get_context("fork" if inherited else "spawn")
    workers = {}
    with suppress(OSError), warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        for _ in range(count):
            ours, theirs = context.Pipe()
            cleanup.enter_context(ours)
            with theirs:
                worker = context.Process(target=_serve, args=(theirs, work, inherited, threading.active_count() > 1))
                worker.start()
            cleanup.callback(worker.join)
            cleanup.callback(worker.kill)
            workers[ours] = worker.pid
    return workers


def _answers(workers: dict[Any, int], orders: Mapping[int, object]) -> Iterator[tuple[int, bytes]]:
    """Hands each worker one batch at a time, and gives up on those that die or stand still."""
    unsent, working = iter(orders), {}
    seconds_used = None

    def feed(connection: Any) -> None:
        if (number := next(unsent, None)) is not None:
            with suppress(OSError):
                connection.send(orders[number])
                working[connection] = number

    for connection in workers:
        feed(connection)
    while working:
        ready = _ready(list(working))
        if not ready:
            # A huge log takes long, but uses the processor. A worker that waits for a lock uses none.
            before, seconds_used = seconds_used, [_processor_seconds(workers[each]) for each in working]
            if seconds_used == before:
                return
        for connection in ready:
            number = working.pop(connection)
            try:
                answer = connection.recv_bytes()
            except (EOFError, OSError):
                continue
            feed(connection)
            yield number, answer


def _ready(connections: list[Any]) -> list[Any]:
    """Those that have answered. Empty if none does before our patience ends."""
    from multiprocessing.connection import wait

    until = time.monotonic() + _PATIENCE_SECONDS
    while True:
        stop_if_abandoned()
        if (ready := wait(connections, _GLANCE_SECONDS)) or time.monotonic() >= until:
            return ready


def _processor_seconds(pid: int) -> float:
    import psutil

    with suppress(psutil.Error):
        return sum(psutil.Process(pid).cpu_times()[:2])
    return 0


def _serve(connection: Any, work: Callable[[Job], Result], inherited: _Batches | None, in_background: bool) -> None:
    """A worker's life. It ends when it is killed, or finds that its parent has gone."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if inherited:
            _close_all_but(connection.fileno())
        if in_background and sys.platform != "win32":
            os.nice(10)  # The server runs beside DSH, which comes first.
        while True:
            order = connection.recv()
            connection.send_bytes(jsonio.encode(list(map(work, inherited[order] if inherited else order))))
    finally:
        os._exit(0)


def _close_all_but(kept: int) -> None:
    """An inherited descriptor may be a lock, which would stay held after the parent let go of it."""
    gc.disable()  # An inherited file object, if collected, would close whatever has its number by then.
    for descriptor in {int(name) for name in os.listdir("/dev/fd")} - {0, 1, 2, kept}:
        with suppress(OSError):
            os.close(descriptor)
