"""Leaving out of a plan what would fail midway, so that it does not hold up the rest."""

from __future__ import annotations

import os

from msgspec import structs

from dshkeep.engine.access import cannot_empty, cannot_move, nearest_folder
from dshkeep.engine.lineage import connected
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import DATA, Item
from dshkeep.errors import Problem

# Only these can go ahead without some of their items. In other plans, the items depend on one another.
_DIVISIBLE = ("rm", "purge", "scratch-gc")


def feasible(store: Store, plan: Plan) -> Plan:
    if store.hosts.is_sandboxed:
        return plan  # Nothing can be written from here, and applying says where it can.
    device = nearest_folder(store.trash.folder / "any").stat().st_dev
    found = [(item, _cannot_take(store, item, plan.permanent, device)) for item in plan.taken]
    found += [(item, _cannot_destroy(store, item)) for item in plan.destroy]
    if not (blocked := [(item, problem) for item, problem in found if problem]):
        return plan
    # A session and its subagents go together or not at all.
    planned = {item.subject.id for item in plan.items}
    ties = [{item.subject.id, owner} for item in plan.items if (owner := item.subject.owner) and owner in planned]
    staying = connected({item.subject.id for item, _ in blocked}, ties)
    # The attachments stay too, since a session that now stays may cite them.
    freed = {item.subject.id for item in plan.taken if plan.permanent and item.subject.kind == DATA}
    take = [family for family in plan.take if family.items[0].subject.id not in staying | freed]
    destroy = [item for item in plan.destroy if item.subject.id not in staying]
    leaving = [part for family in take for item in family.items for part in item.parts]
    may_share = any(item.subject.seeded for item in plan.items) and any(part.role == "spill" for part in leaving)
    if plan.verb not in _DIVISIBLE or may_share or not (take or destroy):
        raise blocked[0][1]
    skipped = [item.problem("must-stay", cause=why) for item, why in blocked]
    return structs.replace(
        plan,
        take=take,
        destroy=destroy,
        stops=[stop for stop in plan.stops if stop.details.get("id") not in staying],
        skipped=[*plan.skipped, *skipped],
        remarks=[*plan.remarks, *([Problem("attachments-left-for-gc", count=len(freed))] if freed else [])],
    )


def _cannot_take(store: Store, item: Item, permanent: bool, trash_device: int) -> Problem | None:
    for path in (store.home.locate(part.path) for part in item.files):
        if problem := cannot_move(path):
            return problem
        # A move to another file system is a copy and a removal.
        is_emptied = permanent or (os.path.isdir(path) and path.lstat().st_dev != trash_device)
        if is_emptied and (problem := cannot_empty(path)):
            return problem
    return None


def _cannot_destroy(store: Store, item: Item) -> Problem | None:
    return next(filter(None, (cannot_empty(store.trash.slot(item, part)) for part in item.parts)), None)
