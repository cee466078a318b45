"""ZIP files on their way to or from a browser. The plugin makes a folder for each, and later removes it."""

from __future__ import annotations

from pathlib import Path

from dshkeep.dsh.home import Home
from dshkeep.engine.disk import Disk
from dshkeep.errors import Problem

TRANSFERS = "transfers"
TRANSFER_FILE = "sessions.zip"


def file_of(home: Home, id: str) -> Path:
    for folder in (home.state / TRANSFERS).glob("*"):
        if folder.name == id:
            return folder / TRANSFER_FILE
    raise Problem("transfer-gone")


def discard(home: Home, disk: Disk) -> None:
    """Any of them may hold what is being purged or erased, and each can be made again."""
    disk.remove(home.state / TRANSFERS)
