"""The journal of operations under way, and the history of finished ones. Neither holds any conversation text.

A record is written once and then only renamed, so a full disk cannot stop it from advancing:

    journal/op-7.moving.json ─► op-7.unlisting.json ─► op-7.committed.json ─► history/op-7.json
    └──────── recovery rolls back ─────────────────┘   └─ recovery finishes ┘

An operation that is given up goes to the history with its stage still in its name.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.engine.disk import Disk
from dshkeep.engine.records import Record, read_record
from dshkeep.errors import Problem

MOVING, UNLISTING, COMMITTED = "moving", "unlisting", "committed"
_NAME = re.compile(r"(op-\d+)(?:\.(moving|unlisting|committed))?\.json")


class Operation(Record):
    """`taken`, `restored` and `destroyed` hold keys of trash items."""

    id: str
    verb: str
    time: int
    sessions: list[str]
    size: int
    taken: list[str]
    restored: list[str]
    destroyed: list[str]
    sessions_root: str
    storages_root: str
    undoes: str | None = None
    automatic: bool = False
    redoable: bool = True
    """Whether deleting `sessions` again takes back what it restored. Not so for an edit or loose files."""
    released: tuple[str, ...] = ()
    """Sessions that a running DSH was asked to let go of, which costs them their pin and schedules."""
    workspace: str | None = None
    """The one whose isolation was switched."""

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys((*self.taken, *self.restored, *self.destroyed)))


_read = jsonio.Reader(Operation)


def number_of(operation: str) -> int:
    digits = operation.removeprefix("op-")
    return int(digits) if digits.isdecimal() else 0


class Journal:
    def __init__(self, home: Home, disk: Disk) -> None:
        self.folder = home.state / "journal"
        self._history = home.state / "history"
        self._disk = disk

    def next_id(self, in_use: Iterable[str] = ()) -> str:
        names = [name[1] for folder in (self.folder, self._history) for name in _names(folder)]
        return f"op-{max(map(number_of, [*names, *in_use]), default=0) + 1}"

    def begin(self, operation: Operation, stage: str) -> None:
        self._disk.make_folder(self._history)  # Now, since there may be no room for it when it is needed.
        self._disk.write(self._path(operation, stage), jsonio.encode(operation))
        self._disk.sync()

    def stage_of(self, operation: Operation) -> str | None:
        return next((name[2] for name in _names(self.folder) if name[1] == operation.id), None)

    def advance(self, operation: Operation, stage: str | None) -> None:
        """Make everything so far durable, then record the next stage. None files it in the history."""
        target = self._path(operation, stage)
        self._disk.make_folder(target.parent)
        self._disk.sync()
        self._disk.publish(self._path(operation, self.stage_of(operation)), target)
        self._disk.sync()

    def abandon(self, operation: Operation) -> None:
        self._disk.sync()
        if stage := self.stage_of(operation):
            self._disk.remove(self._path(operation, stage))
            self._disk.sync()

    def is_clear(self) -> bool:
        return not any(self.folder.glob("op-*"))

    def give_up(self, id: str) -> None:
        name = f"{id}.{self.stages()[id]}.json"
        self._disk.make_folder(self._history)
        self._disk.sync()
        self._disk.publish(self.folder / name, self._history / name)
        self._disk.sync()

    def stages(self) -> dict[str, str]:
        """Of the unfinished operations, by id."""
        return {name[1]: name[2] for name in _names(self.folder)}

    def unfinished(self, unreadable: list[Problem]) -> list[Operation]:
        return _records(self.folder, _names(self.folder), unreadable)

    def history(self, unreadable: list[Problem]) -> list[Operation]:
        """Oldest first."""
        return _records(self._history, _names(self._history), unreadable)

    def cut_short(self, stage: str | None = None) -> list[Operation]:
        """The operations that are unfinished or were given up, at `stage` or at any."""
        found = []
        for folder in (self.folder, self._history):
            found += _records(folder, [name for name in _names(folder) if name[2] and stage in (None, name[2])], [])
        return found

    def is_midway(self, key: str) -> bool:
        """Whether the item may be only partly taken, or partly put back."""
        return any(key in operation.taken or key in operation.restored for operation in self.cut_short())

    def condemned(self) -> set[str]:
        """The keys of the items that a purge may have begun to destroy."""
        return {key for operation in self.cut_short(COMMITTED) for key in operation.destroyed}

    def _path(self, operation: Operation, stage: str | None) -> Path:
        return self.folder / f"{operation.id}.{stage}.json" if stage else self._history / f"{operation.id}.json"


def _records(folder: Path, names: list[re.Match[str]], unreadable: list[Problem]) -> list[Operation]:
    operations = []
    for name in names:
        try:
            operations.append(read_record(folder / name[0], _read))
        except Problem as problem:
            unreadable.append(problem)
    return list(filter(None, operations))


def _names(folder: Path) -> list[re.Match[str]]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return sorted(filter(None, map(_NAME.fullmatch, os.listdir(folder))), key=lambda name: number_of(name[1]))
    return []
