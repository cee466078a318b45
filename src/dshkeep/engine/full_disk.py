"""A purge on a disk with no room for the journal or the trash: destroy first, and record afterwards.

Nothing finishes it after a kill. A session's folder goes last, so the same command can be given again.
"""

from __future__ import annotations

import errno
import shutil

from dshkeep.engine import shared_spills, subagent_lists
from dshkeep.engine.journal import COMMITTED, Operation
from dshkeep.engine.plan import Plan
from dshkeep.engine.steps.destroy import forget, shred
from dshkeep.engine.steps.take import cut_entries, drop_spill_folder, held_family, move_out, unlist
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item

_ROOM_FOR_RECORDS = 1 << 20


def is_full(store: Store) -> bool:
    return shutil.disk_usage(store.home.state).free < _ROOM_FOR_RECORDS


def ran_out(store: Store, error: BaseException | None, size: int) -> bool:
    """Whether `error` came from a lack of room that another try at moving `size` bytes would meet again."""
    if not isinstance(error, OSError):
        return False
    is_tight = shutil.disk_usage(store.home.state).free < _ROOM_FOR_RECORDS + size
    return error.errno == errno.EDQUOT or (error.errno == errno.ENOSPC and is_tight)


def purge(store: Store, plan: Plan, operation: Operation, taken: list[Item]) -> None:
    disk = store.disk
    shared_spills.hand_back(store, [], plan.destroy)
    for item in plan.destroy:
        store.trash.condemn(item)
        shred(store, item)
    for family in (family for family in plan.take if plan.destroys(family.items[0])):
        with held_family(store, plan, family):
            for item in reversed(family.items):
                for part in sorted(item.files, key=lambda part: part.role == "folder"):
                    disk.remove_session_safely(path := store.home.locate(part.path))
                    drop_spill_folder(store, part, path)
    disk.sync()
    store.refresh()
    cut_entries(store, taken, keep=False)
    unlist(store, plan, taken)
    subagent_lists.settle(store, gone=taken)
    forget(store, [*plan.destroy, *filter(plan.destroys, taken)])
    if waiting := [item for item in taken if not plan.destroys(item)]:
        store.trash.add(operation.id, waiting)
        disk.sync()
        move_out(store, waiting)
    store.journal.begin(operation, COMMITTED)
