"""The backup's shared stores: those of the home, with the marks of the sessions that only the backup has."""

from __future__ import annotations

from collections.abc import Set
from pathlib import Path

from dshkeep.dsh.home import Home
from dshkeep.dsh.stores import STORE_NAMES, WORKSPACE, Stores, owner_of
from dshkeep.engine.disk import Disk, read_blocks
from dshkeep.errors import Problem


def stage_stores(disk: Disk, home: Home, backup: Home, staging: Path, held: Set[str], at_home: Set[str]) -> None:
    """Raises a Problem, with nothing staged, if the two cannot be merged."""
    folder = staging / "storages"
    try:
        for name in STORE_NAMES:
            if source := next((each for each in (home.storages / name, backup.storages / name) if each.exists()), None):
                disk.pour(str(staging), f"storages/{name}", read_blocks(source))
        earlier, stores = Stores(backup.storages), Stores(folder)
        if unknown := [*stores.unknown(), *earlier.unknown()]:
            raise unknown[0]
        only_here = earlier.marks(held - at_home).values()
        for name in {name for marks in only_here for name in marks.lists} - stores.lists.keys():
            stores.add_workspace(name.removeprefix(WORKSPACE))
        named = {*(id for ids in stores.lists.values() for id in ids), *map(owner_of, stores.tasks.values())}
        stores.drop(id for id in named - (held & at_home) if id)
        _write(disk, stores, staging)
        stores = Stores(folder)
        stores.put(list(only_here))
        _write(disk, stores, staging)
    except Problem as problem:
        for name in STORE_NAMES:
            disk.remove(folder / name)
        raise Problem("backup-marks-kept", name=Path(str(problem.details["path"])).name) from None


def _write(disk: Disk, stores: Stores, staging: Path) -> None:
    for path, content in stores.edited():
        disk.pour(str(staging), f"storages/{path.name}", [content])
