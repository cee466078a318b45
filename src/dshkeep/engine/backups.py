"""What a home remembers of its backups: where they are, how the last run went, and what was purged since."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, field

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.engine.kinds import Kind, OnPurge
from dshkeep.engine.records import Record, read_record
from dshkeep.engine.store import Store
from dshkeep.engine.trash import DATA, Item
from dshkeep.errors import Problem


class Purged(Struct, omit_defaults=True):
    """What went for good at home, and so may be cleaned out of a backup. Ids and paths only."""

    sessions: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)
    """The sessions that lost turns, which their earlier copies hold."""
    outdated: set[str] = field(default_factory=set)
    """Those of them whose present copy holds the turns too."""
    files: set[tuple[str, str, str]] = field(default_factory=set)
    """Each with its session and its role."""

    def __bool__(self) -> bool:
        return bool(self.sessions or self.edited or self.files)

    def add(self, destroyed: Sequence[Item], backed_up: int) -> None:
        for item in destroyed:
            id = item.subject.id
            if item.kind.on_purge is OnPurge.SESSION:
                self.sessions.add(id)
                continue
            if item.kind.on_purge is OnPurge.ROWS:
                self.edited.add(id)
                if not 0 < item.deleted < backed_up:
                    self.outdated.add(id)
            if item.subject.kind != DATA:
                is_stored = item.kind in (Kind.UPLOAD, Kind.ATTACHMENT)
                parts = (part for part in item.parts if is_stored or part.role in ("spill", "scratch"))
                self.files.update((id, part.role, part.path) for part in parts)


class Known(Struct):
    """Times are milliseconds since the epoch, and 0 for never."""

    path: str
    source: str = ""
    """The identity in its record. Empty if every attempt to make it has failed."""
    home: str = ""
    """Where this home was then. A copy of the home inherits this list, but not the backups."""
    attempted: int = 0
    succeeded: int = 0
    sessions: int = 0
    failure: tuple[str, dict[str, str | int]] | None = None
    """The code and details of what stopped the last attempt. Never a title, which a purge would not reach here."""
    purged: Purged = field(default_factory=Purged)


class _Backups(Record):
    backups: list[Known]


_read = jsonio.Reader(_Backups)


def _path(home: Home) -> Path:
    return home.state / "backups.json"


def known_backups(home: Home) -> list[Known]:
    record = read_record(_path(home), _read)
    return record.backups if record else []


def save(store: Store, backups: list[Known]) -> None:
    """Only under the home's lock."""
    store.disk.write(_path(store.home), jsonio.encode(_Backups(backups)))
    store.disk.sync()


def keep(store: Store, backup: Known) -> None:
    others = [each for each in known_backups(store.home) if each.source and each.path != backup.path]
    save(store, sorted([*others, backup], key=lambda each: each.path))


def note_purge(store: Store, destroyed: Sequence[Item]) -> None:
    with suppress(Problem):  # The plan has said that the list cannot be read.
        if backups := known_backups(store.home):
            for backup in backups:
                backup.purged.add(destroyed, backup.succeeded)
            save(store, backups)
