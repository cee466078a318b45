"""Which backups still hold what is purged or erased at home. This only reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from dshkeep.dsh.home import id_of_folder, session_folder
from dshkeep.engine.backups import Known, Purged, known_backups
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem
from dshkeep.operations.carry import carried
from dshkeep.operations.carry.backup.folder import about, held_folders, is_there, store_of


def still_held(backup: Store, purged: Purged) -> Purged:
    present = set(map(id_of_folder, held_folders(backup.home)))
    trashed = {item.subject.id for item in backup.trash.items([])}
    outdated = purged.outdated & present
    return Purged(
        purged.sessions & (present | trashed),
        purged.edited & (trashed | outdated),
        outdated,
        {file for file in purged.files if copies_of(backup, *file)},
    )


def copies_of(backup: Store, id: str, role: str, path: str) -> list[Path]:
    """Where the backup has what lay at `path` at home."""
    root, name = backup.home.root, session_folder(Path(), None, id).name
    if role == "scratch":
        return [each for each in [root / carried.extras_place(name, carried.SCRATCH)] if each.exists()]
    if role == "spill":
        spills = (root / carried.extras_place(name, carried.SPILLS)).rglob("*")
        return [each for each in spills if each.name == Path(path).name]
    if not path.startswith("attachments/"):
        return []
    record = carried.read_carried(root)
    stored = [stored for stored, real in record.names.items() if real == path] if record else []
    return [root / each for each in (path, *stored) if (root / each).exists()]


def _remarks(store: Store, code: str, holds: Callable[[Known], bool]) -> Iterator[Problem]:
    try:
        backups = known_backups(store.home)
    except Problem as problem:
        yield problem
        return
    for known in (each for each in backups if each.source):
        try:
            is_checked = is_there(known)
            if is_checked and holds(known):
                yield about(f"backup-holds-{code}", known)
        except (OSError, Problem):
            is_checked = False
        if not is_checked:
            yield about(f"backup-unchecked-{code}", known)


def after_purge(store: Store, doomed: Sequence[Item]) -> list[Problem]:
    def purged(backed_up: int) -> Purged:
        (found := Purged()).add(doomed, backed_up)
        return found

    def holds(known: Known) -> bool:
        return bool(still_held(store_of(store, known), purged(known.succeeded)))

    return list(_remarks(store, "purged", holds)) if purged(0) else []


def after_erase(store: Store, strings: Sequence[str]) -> list[Problem]:
    from dshkeep.operations.erase.check import files_holding

    def holds(known: Known) -> bool:
        found = files_holding(store_of(store, known), strings, ())
        if found and all(found.values()):
            raise OSError  # Some files cannot be read, and the others do not hold it.
        return bool(found)

    return list(_remarks(store, "erased", holds))
