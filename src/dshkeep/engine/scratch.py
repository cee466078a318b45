"""Our records of the scratch folders that the plugin made. A folder is ours by its record, never by its name."""

from __future__ import annotations

import os
from pathlib import Path

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.engine.records import Record, read_record
from dshkeep.errors import Problem

MARKER, PARENT = ".dsh-isolate", ".dsh-scratch"


class Scratch(Record):
    session: str
    workspace: str
    folder: str
    home: str
    gone_since: int | None = None
    """When collection first found the session missing."""

    @property
    def path(self) -> Path:
        return Path(self.folder)

    @property
    def is_there(self) -> bool:
        """As a real folder in its workspace. Through a link it would be someone else's."""
        place = Path(os.path.realpath(self.workspace), PARENT, self.path.name)
        return self.path.is_dir() and Path(os.path.realpath(self.folder)) == place


_read = jsonio.Reader(Scratch)


def record_path(home: Home, scratch: Scratch) -> Path:
    return home.state / "scratch" / f"{scratch.path.name}.json"


def default_off_path(home: Home) -> Path:
    return home.state / "scratch-default-off"


def scratches(home: Home) -> dict[str, Scratch]:
    """By session. The records in a copied home are about the original's folders, and do not count."""
    found, ours = {}, os.path.realpath(home.root)
    for path in sorted(home.state.glob("scratch/*.json")):
        try:
            record = read_record(path, _read)
        except Problem:
            continue
        if record and os.path.normcase(record.home) == os.path.normcase(ours) and path == record_path(home, record):
            found[record.session] = record
    return found
