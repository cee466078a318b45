"""A copy of a home shares the temp folder with the original, and must leave it what it needs."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path

from dshkeep.dsh import spill
from dshkeep.dsh.home import find_home
from dshkeep.dsh.spill import SpillFile
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.inventory.mentions import mentions


def needed_by(
    root: Path, files: Collection[tuple[SpillFile, str | None]], announced_here: Callable[[], Collection[str]]
) -> set[SpillFile]:
    """Those of `files`, each given with its session, that the home at `root` may need."""
    try:
        logs = mentions(Store(find_home(str(root))), of_another_home=True)
    except (Problem, OSError):
        return {file for file, _ in files}
    keys = {spill.key_of(path) for _, read in logs for path in read.notices}
    ids = {citer.id for citer, _ in logs}
    unread = {citer.id for citer, read in logs if not read.whole}
    folders = {spill.folder_name(id): id for id in ids}
    is_blind = any(Path(id).is_absolute() for id in unread)  # A whole folder of logs, named by its path.
    needed, unsure = set(), set()
    for file, owner in files:
        theirs = folders.get(file.folder or "", owner)
        if is_blind or file.key in keys or theirs in unread:
            needed.add(file)
        elif theirs in ids:
            unsure.add(file)
    # Both homes have the session. Only what it has produced here since they parted is surely ours alone.
    ours = announced_here() if unsure else ()
    return needed | {file for file in unsure if file.key not in ours}
