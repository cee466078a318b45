"""Taking an import back. Its source may be gone by now, so all that leaves goes to the trash."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from dshkeep.dsh.repair.recipe import Recipe
from dshkeep.engine.edits.replace_files import ReplaceFiles
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.doctor.swaps import swap
from dshkeep.operations.gc.generations import logs_replaced_by
from dshkeep.operations.sessions.rm import RemoveWhole


def with_imports_taken(store: Store, plan: Plan, blocked: Sequence[Item]) -> Plan:
    """`plan`, which restores items, after steps that take away what the imports among them brought."""
    if not any(item.kind is Kind.IMPORTED for item in plan.restore):
        return plan
    catalog, staying = store.catalog, {item.subject.id for item in blocked}

    def stays(item: Item) -> bool:
        session = catalog.by_id.get(item.subject.id)
        return session is not None and any(each.id in staying for each in (session, *catalog.owners(session)))

    def imports() -> list[Item]:
        found = (item for item in plan.restore if item.kind is Kind.IMPORTED and item.subject.id in catalog.by_id)
        return [item for item in found if not stays(item)]

    added = tuple(item.subject.id for item in imports() if not item.parts)
    removal = RemoveWhole(added).plan(store) if added else Plan("rm")
    leaving = {session.id for session in removal.sessions}
    staying |= set(added) - leaving
    # An import that was given up may not have replaced the log yet.
    replaced = (item for item in imports() if item.parts and os.path.lexists(store.trash.slot(item, item.parts[-1])))
    swaps = [_swap_back(store, item) for item in replaced if item.subject.id not in leaving]
    plan = structs.replace(
        plan,
        take=[*swaps, *removal.take],
        restore=[item for item in plan.restore if item.kind is not Kind.IMPORTED or not stays(item)],
        skipped=[*plan.skipped, *removal.skipped],
        remarks=[*plan.remarks, *removal.remarks],
        attached=removal.attached,
    )
    if len(plan.skipped) == 1 and not plan.items:
        raise plan.skipped[0]
    return plan


def _swap_back(store: Store, item: Item) -> Family:
    """Copies of the logs from before the import take the place of the present ones."""
    home, session = store.home, store.catalog.by_id[item.subject.id]
    recipes = [Recipe(part.path, home.portable(store.trash.slot(item, part))) for part in item.parts]
    present = logs_replaced_by(os.path.basename(item.parts[-1].path), session)
    logs = [*map(Path, present), *filter(os.path.lexists, filter(None, [home.cache_of(session.id)]))]
    family = swap(store, Kind.UNIMPORTED, Survey(store).subject(session), logs, ReplaceFiles(recipes))
    for part in family.items[0].parts:
        part.role = "cache" if home.locate(part.path).parent == home.caches else part.role
    return family
