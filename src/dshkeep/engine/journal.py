"""The journal of operations under way, and the history of finished ones. Neither holds any conversation text.

A record is written once and then only renamed, so a full disk cannot stop it from advancing:

    journal/op-7.moving.json ─► op-7.unlisting.json ─► op-7.committed.json ─► history/op-7.json
    └──────── recovery rolls back ─────────────────┘   └─ recovery finishes ┘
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

    def unfinished(self) -> list[Operation]:
        return [found for name in _names(self.folder) if (found := read_record(self.folder / name[0], _read))]

    def history(self, unreadable: list[Problem]) -> list[Operation]:
        """Oldest first."""
        operations = []
        for name in _names(self._history):
            try:
                operations.append(read_record(self._history / name[0], _read))
            except Problem as problem:
                unreadable.append(problem)
        return list(filter(None, operations))

    def _path(self, operation: Operation, stage: str | None) -> Path:
        return self.folder / f"{operation.id}.{stage}.json" if stage else self._history / f"{operation.id}.json"


def _names(folder: Path) -> list[re.Match[str]]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return sorted(filter(None, map(_NAME.fullmatch, os.listdir(folder))), key=lambda name: number_of(name[1]))
    return []
