"""ZIP files on their way to or from a browser. The plugin makes a folder for each, and later removes it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dshkeep.dsh.home import Home
from dshkeep.engine.disk import Disk
from dshkeep.errors import Problem

TRANSFERS = "transfers"
TRANSFER_FILE = "sessions.zip"


@contextmanager
def filling(home: Home, disk: Disk, id: str) -> Iterator[Path]:
    """Where to write the file. If the transfer ends meanwhile, writing makes its folder again, which must not stay."""
    folder = next((each for each in (home.state / TRANSFERS).glob("*") if each.name == id), None)
    if folder is None:
        raise Problem("transfer-gone")
    disk.create(witness := folder / "wanted", b"")
    try:
        yield folder / TRANSFER_FILE
    finally:
        if not witness.exists():
            disk.remove(folder)
            raise Problem("transfer-gone")


def discard(home: Home, disk: Disk) -> None:
    """Any of them may hold what is being purged or erased, and each can be made again."""
    disk.remove(home.state / TRANSFERS)
