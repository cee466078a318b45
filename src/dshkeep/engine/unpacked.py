"""Private folders for an archive's contents. They hold conversations, so none outlives the command that made it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from dshkeep.dsh.home import Home
from dshkeep.dsh.lock import Release, try_lock
from dshkeep.engine.disk import Disk

_PREFIX, _LOCK = "unpacked-", ".lock"
_kept: ContextVar[tuple[ExitStack, dict[Path, Path]] | None] = ContextVar("kept", default=None)


@contextmanager
def keeping() -> Iterator[None]:
    """What is unpacked inside this block stays until its end, so that a plan and its applying share one copy."""
    with ExitStack() as cleanup:
        if _kept.get() is None:
            cleanup.callback(_kept.reset, _kept.set((cleanup, {})))
        yield


@contextmanager
def folder(home: Home, key: str, fill: Callable[[Path], None]) -> Iterator[Path]:
    """A folder that `fill` has filled. The same `key` gives the same path, unless another command is using that."""
    with keeping():
        kept = _kept.get()
        assert kept
        cleanup, filled = kept
        if (wanted := home.state / f"{_PREFIX}{key}") not in filled:
            with ExitStack() as attempt:
                fill(path := attempt.enter_context(_claimed(wanted)))
                cleanup.push(attempt.pop_all())
            filled[wanted] = path
        yield filled[wanted]


@contextmanager
def _claimed(wanted: Path) -> Iterator[Path]:
    # Not the store's disk: these writes are no step of an operation, and need not survive a power cut.
    disk = Disk()
    disk.make_folder(wanted.parent)
    paths = (Path(f"{wanted}-{number}") for number in count())
    path, release = next((path, release) for path in paths if (release := try_lock(f"{path}{_LOCK}")))
    try:
        disk.remove(path)
        disk.make_folder(path)
        yield path
    finally:
        _remove(path, release)


def _remove(path: Path, release: Release) -> None:
    try:
        Disk().remove(path)
        Disk().remove(Path(f"{path}{_LOCK}"))
    finally:
        release()


def sweep(home: Home) -> None:
    """Remove what a command that was killed has left. A living one holds its folder's lock."""
    with suppress(OSError):
        for name in {name.removesuffix(_LOCK) for name in os.listdir(home.state) if name.startswith(_PREFIX)}:
            if release := try_lock(f"{home.state / name}{_LOCK}"):
                _remove(home.state / name, release)
