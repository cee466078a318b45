"""The trash: one folder per operation, holding the files it took and a manifest of where they belong."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, structs

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.stores import Marks
from dshkeep.engine.disk import Disk
from dshkeep.engine.kinds import Kind, OnRestore
from dshkeep.engine.records import Record, read_record
from dshkeep.errors import Problem

MANIFEST = "manifest.json"
DATA = "data"
"""The kind of a subject that is not a session."""
_STORED = r"(?:^|[\\/])attachments[\\/]v1[\\/](?:objects|file-objects|files)[\\/]..[\\/]([0-9a-f]{64})"


class Subject(Struct):
    """The session that an item is about, as it was when the item was made."""

    id: str
    title: str | None = None
    kind: str = "session"
    parent: str | None = None
    workspace: str | None = None
    created: int = 0
    last_active: int = 0
    seeded: bool = False
    label: str | None = None

    @classmethod
    def data(cls, name: str) -> Subject:
        return cls(name, name, DATA)

    @property
    def owner(self) -> str | None:
        return self.parent if self.kind in ("subagent", "teammate") else None


class Part(Struct, omit_defaults=True):
    """A file or folder at `path` (see `Home.portable`), or with `entry`, that entry of a legacy file."""

    role: str
    path: str
    size: int
    files: int = 1
    entry: int | None = None
    slot: str = ""
    """Its name in the operation's trash folder."""


class Item(Struct, omit_defaults=True):
    """What leaves and returns as one: a session, loose files, or an edit."""

    kind: Kind
    subject: Subject
    parts: tuple[Part, ...] = ()
    marks: Marks | None = None
    listing: Json | None = None
    """A subagent's entry in the log of its parent, if that stayed."""
    edit: Json | None = None
    """What was changed in place. Read it with `edits.edit_of`. It stays JSON here so that unknown keys survive."""
    key: str = ""
    """`<operation>.<number>`, once it is in the trash."""
    deleted: int = 0
    label: str | None = None
    """A deleted upload's file name, which the paths of its parts may not say."""

    @property
    def operation(self) -> str:
        return self.key.partition(".")[0]

    @property
    def is_switch(self) -> bool:
        """Whether it turned a workspace's isolation on or off."""
        return self.kind is Kind.PLACED and self.subject.kind == DATA

    @property
    def is_deletion(self) -> bool:
        """False for what a move, a repair, a kept file or a mark replaced. Restoring that takes the change back."""
        return self.kind.on_restore not in (
            OnRestore.SWAP_BACK,
            OnRestore.REMOVE_COPIES,
            OnRestore.OFFLOAD_AGAIN,
            OnRestore.RESET_MARK,
            OnRestore.SEND_AWAY,
        )

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)

    @property
    def files(self) -> list[Part]:
        """The parts that are moved. The others, legacy entries and log rows, are cut out of a file that stays."""
        return [part for part in self.parts if part.entry is None and part.role != "rows"]

    @property
    def folder(self) -> Part | None:
        return self.part("folder")

    def part(self, role: str) -> Part | None:
        return next((part for part in self.parts if part.role == role), None)

    def problem(self, code: str, **details: object) -> Problem:
        return Problem(code, id=self.subject.id, title=self.subject.title, **details)


def attachment_of(item: Item) -> str | None:
    """The SHA-256 of the image or upload that the item is, or is a name of."""
    found = re.search(_STORED, item.parts[0].path) if item.parts else None
    return found[1] if found else None


class _Manifest(Record):
    items: list[Item]


_read_manifest = jsonio.Reader(_Manifest)


def numbered(items: Iterable[Item], operation: str, now: int) -> list[Item]:
    """`items` with their keys and the names that their parts will have in the trash."""
    return [
        structs.replace(
            item,
            key=f"{operation}.{number}",
            deleted=now,
            parts=tuple(
                structs.replace(part, slot=f"{number}.{index}-{os.path.basename(part.path)[:60]}")
                for index, part in enumerate(item.parts)
            ),
        )
        for number, item in enumerate(items, 1)
    ]


class Trash:
    def __init__(self, home: Home, disk: Disk) -> None:
        self.folder = home.state / "trash"
        self._disk = disk

    def operations(self) -> list[str]:
        with suppress(FileNotFoundError, NotADirectoryError):
            return [name for name in os.listdir(self.folder) if name.startswith("op-")]
        return []

    def of_operation(self, operation: str) -> list[Item]:
        manifest = read_record(self.folder / operation / MANIFEST, _read_manifest)
        return manifest.items if manifest else []

    def items(self, unreadable: list[Problem]) -> list[Item]:
        """Oldest first. One unreadable manifest does not hide the others; it is added to `unreadable`."""
        items = []
        for operation in sorted(self.operations(), key=lambda name: (len(name), name)):
            try:
                items += self.of_operation(operation)
            except Problem as problem:
                unreadable.append(problem)
        return items

    def find(self, keys: Sequence[str]) -> list[Item]:
        """Those of `keys` that are still in the trash, in the order given."""
        operations = {key.partition(".")[0] for key in keys}
        present = {item.key: item for operation in operations for item in self.of_operation(operation)}
        return [present[key] for key in keys if key in present]

    def slot(self, item: Item, part: Part) -> Path:
        return self.folder.joinpath(item.operation, part.slot)

    def notes(self, item: Item) -> Path:
        """The file in which an edit of a log keeps what its undo needs."""
        return self.slot(item, item.parts[0])

    def mark(self, item: Item) -> Path:
        """An empty file, which says of an item that a purge with no room for a journal has begun to destroy it."""
        return self.folder / item.operation / f"{item.key}.doomed"

    def condemn(self, item: Item) -> None:
        with suppress(FileExistsError):
            self._disk.create(self.mark(item), b"")
        self._disk.distrust([self.mark(item).parent])
        self._disk.sync()

    def add(self, operation: str, items: list[Item]) -> None:
        self._disk.write(self.folder / operation / MANIFEST, jsonio.encode(_Manifest(items)))

    def strike(self, gone: Iterable[Item], remains: Iterable[Item] = ()) -> None:
        """Take `gone` off the manifests, except what `remains` of them. Their files must have left already."""
        changes: dict[str, dict[str, Item | None]] = defaultdict(dict)
        for item in gone:
            changes[item.operation][item.key] = None
        for item in remains:
            changes[item.operation][item.key] = item
        for operation, changed in changes.items():
            if kept := [now for item in self.of_operation(operation) if (now := changed.get(item.key, item))]:
                self.add(operation, kept)
            else:
                self._disk.remove(self.folder / operation / MANIFEST)

    def tidy(self, operation: str) -> None:
        self._disk.sweep(self.folder / operation)
        self._disk.remove_if_empty(self.folder / operation)
