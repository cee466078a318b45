"""`trash restore`: bring items back, with the relatives that they cannot do without."""

from __future__ import annotations

import os
from collections.abc import Sequence

from dshkeep.dsh.stores import WORKSPACE, Marks, Stores
from dshkeep.engine.access import cannot_move, cannot_place
from dshkeep.engine.edits import binds_its_operation, edit_of, turns
from dshkeep.engine.edits.place_files import PlaceFiles
from dshkeep.engine.following import followed
from dshkeep.engine.kinds import Kind, OnRestore
from dshkeep.engine.obstacles import divided, half_destroyed, obstacle, out_of_reach
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.engine.store_edits import current_stores
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem
from dshkeep.operations.common.request import Request
from dshkeep.operations.trash.items import find_items, with_subagents
from dshkeep.operations.trash.needed_images import with_objects
from dshkeep.operations.trash.turn_copies import still_hollow, with_older_copies
from dshkeep.operations.trash.unimport import with_imports_taken


class Restore(Request, frozen=True, tag="restore"):
    ids: tuple[str, ...]

    def plan(self, store: Store) -> Plan:
        trashed = store.trashed()
        chosen = []
        for items in find_items(trashed, self.ids, by_id=lambda item: item.is_deletion):
            items = [item for item in items if item.kind is Kind.SESSION] or items
            if len({item.operation for item in items}) > 1:
                raise Problem("ambiguous-item", id=items[0].subject.id, candidates=[item.key for item in items])
            chosen += items
        return restoring(store, trashed, chosen, "restore")


def restoring(store: Store, trashed: Sequence[Item], chosen: list[Item], verb: str, undoes: str | None = None) -> Plan:
    store.catalog.require_in_sight()
    stores = current_stores(store)
    items = with_subagents(trashed, _with_owners(store, trashed, chosen), any_operation=False)
    skipped, blocked, returning, hollow = [], [], set(), still_hollow(trashed, items)
    condemned = store.journal.condemned()
    for item in items:
        problem = hindrance(store, item, condemned, hollow)
        if item.kind is Kind.SESSION and item.subject.id in returning:
            # One id in two folders stops DSH from listing anything.
            problem = problem or item.problem("second-copy")
        if problem:
            skipped.append(problem)
            blocked.append(item)
        elif item.kind is Kind.SESSION:
            returning.add(item.subject.id)
    lost_owners = [item for item in blocked if item.subject.id not in returning]
    staying = {item.key for item in (*blocked, *with_subagents(trashed, lost_owners, any_operation=True))}
    items = with_older_copies(store, trashed, [item for item in items if item.key not in staying])
    items = [followed(store, item) for item in items]
    # An edit that must stay keeps the rest of its operation with it.
    for item, reason in zip(blocked, skipped, strict=True):
        if undoes and binds_its_operation(item):
            raise reason
    if len(skipped) == 1 and not items:
        raise skipped[0]
    divisions = [divided(store, item) for item in items]
    items = [division.returning for division in divisions]
    skipped += [reason for division in divisions for reason in division.reasons]
    remarks = _unfitting_marks(stores, [item.marks for item in items if item.marks])
    remarks += filter(None, (turns.outlook(store, item) for item in items if item.kind is Kind.TURNS))
    remarks += {repr(why): why for item in items for _, why in out_of_reach(store, item)}.values()
    items = with_objects(store, trashed, items, remarks)
    objects = (store.home.locate(part.path) for item in items for part in item.parts if part.role == "object")
    if refusal := next(filter(None, map(cannot_place, objects)), None):
        raise refusal
    plan = Plan(verb, restore=items, undoes=undoes, skipped=skipped, remarks=remarks)
    return with_imports_taken(store, plan, blocked)


def hindrance(
    store: Store, item: Item, condemned: set[str], hollow: set[str], *, reading: bool = True
) -> Problem | None:
    """Why the item cannot be restored now. Without `reading`, a log's rows are taken to be as we left them."""
    problem = _other_root(store, item) or half_destroyed(store, item, condemned) or _damage(store, item)
    edit = edit_of(item)
    if reading or not (edit and edit.changes_log):
        problem = problem or obstacle(store, followed(store, item))
    if isinstance(edit, PlaceFiles):
        copies = (store.home.locate(file.path) for file in edit.files)
        problem = problem or next(filter(None, map(cannot_move, copies)), None)
    if edit:
        problem = problem or next((why for _, why in out_of_reach(store, item)), None)
    if item.kind.on_restore is OnRestore.IF_NO_TURN_DELETED and item.subject.id in hollow:
        problem = problem or item.problem("generation-has-turn")
    return problem


def _unfitting_marks(stores: Stores, returning: list[Marks]) -> list[Problem]:
    waiting = [stores.homeless(marks) for marks in returning]
    lists = {name for marks in returning for name in marks.lists}
    lost = lists.difference(stores.lists, *(marks.lists for marks, _ in waiting))
    reasons = {repr(reason): reason for _, each in waiting for reason in each}
    return [*(Problem("workspace-gone", path=name.removeprefix(WORKSPACE)) for name in sorted(lost)), *reasons.values()]


def _with_owners(store: Store, trashed: Sequence[Item], chosen: list[Item]) -> list[Item]:
    """A subagent would come back as an orphan without the parent that it belongs to."""
    newest = {item.subject.id: item for item in trashed if item.kind is Kind.SESSION}
    queue = list(chosen)
    seen = {item.subject.id for item in queue if item.kind is Kind.SESSION} | store.catalog.by_id.keys()
    for item in queue:
        needed = item.subject.owner if item.kind is Kind.SESSION else None
        if needed and needed in newest and needed not in seen:
            seen.add(needed)
            queue.append(newest[needed])
    return queue


def _other_root(store: Store, item: Item) -> Problem | None:
    """Its marks belong in the stores that go with that root, which we were not told about."""
    if item.folder and (root := store.home.locate(item.folder.path).parents[1]) != store.home.sessions:
        return item.problem("other-root", path=str(root))
    return None


def _damage(store: Store, item: Item) -> Problem | None:
    if item.folder and not os.path.isdir(slot := store.trash.slot(item, item.folder)):
        # An operation that was given up may have left the folder at home, and only its marks here.
        if store.home.locate(item.folder.path).is_dir() and store.journal.is_midway(item.key):
            return None
        return item.problem("trash-damaged", path=str(slot))
    return None
