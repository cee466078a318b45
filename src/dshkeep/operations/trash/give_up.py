"""`give-up`: stop trying to finish an operation. It only renames the record, so it loses nothing and needs no room."""

from __future__ import annotations

from contextlib import suppress

from msgspec import Struct

from dshkeep.engine.journal import number_of
from dshkeep.engine.kinds import OnRestore
from dshkeep.engine.obstacles import half_destroyed
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem


class GivingUp(Struct, frozen=True):
    operation: str
    staying: list[Item]
    """What the operation has left in the trash."""
    remarks: list[Problem]


def plan_giving_up(store: Store, typed: str) -> GivingUp:
    id = f"op-{number_of(typed.strip().lower())}"
    if id not in store.journal.stages():
        raise Problem("not-unfinished", text=typed)
    unreadable: list[Problem] = []
    records = [each for each in store.journal.unfinished(unreadable) if each.id == id]
    if not records and (newer := [each for each in unreadable if each.code == "state-version"]):
        raise newer[0]
    keys = {key for operation in records for key in operation.keys}
    staying = [item for item in store.trashed() if item.key in keys or item.operation == id]
    condemned, present = store.journal.condemned(), store.catalog.by_id
    remarks = [problem for item in staying if (problem := half_destroyed(store, item, condemned))]
    remarks += [
        item.problem("only-in-trash", item=item.key)
        for item in staying
        if item.kind.on_restore is OnRestore.SWAP_BACK and item.subject.id not in present and item.key not in condemned
    ]
    return GivingUp(id, staying, remarks)


def give_up(store: Store, typed: str) -> GivingUp:
    if store.hosts.is_sandboxed:
        raise Problem("sandboxed")
    with store.locked():
        plan = plan_giving_up(store, typed)
        store.journal.give_up(plan.operation)
        with suppress(OSError):  # It may be the very folder that the operation was stuck on.
            store.trash.tidy(plan.operation)
    return plan
