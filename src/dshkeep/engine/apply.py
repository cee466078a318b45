"""Applying a plan under the journal."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

from dshkeep.engine import steps
from dshkeep.engine.journal import COMMITTED, MOVING, UNLISTING, Operation
from dshkeep.engine.plan import Outcome, Plan
from dshkeep.engine.recovery import finish, roll_back, settle_journal, unfinished
from dshkeep.engine.store import Store
from dshkeep.engine.traces import traces_of
from dshkeep.engine.trash import Item, numbered
from dshkeep.errors import Problem, cause_of

Planner = Callable[[Store], Plan]


def apply(store: Store, planner: Planner, digest: str) -> Outcome:
    """Plan again under our lock, and carry the plan out if it still has the `digest` that the user saw."""
    with store.locked():
        stuck = settle_journal(store)
        store.refresh()
        plan = planner(store)
        if plan.digest != digest:
            raise Problem("stale-plan")
        if not plan.items:
            return Outcome(plan)
        operation, taken = _record(store, plan)
        for earlier, problem in stuck:
            if set(earlier.sessions) & set(operation.sessions):
                raise problem
        _commit(store, plan, operation, taken)
        try:
            unreached = finish(store, operation)
        except (OSError, Problem) as error:
            return Outcome(plan, operation.id, unreached=[unfinished(operation, error)])
        return _checked(store, plan, operation, unreached)


def _record(store: Store, plan: Plan) -> tuple[Operation, list[Item]]:
    id, now = store.journal.next_id(store.trash.operations()), time.time_ns() // 1_000_000
    taken = numbered(plan.taken, id, now)
    operation = Operation(
        id=id,
        verb=plan.verb,
        time=now,
        sessions=list(dict.fromkeys(item.subject.id for item in plan.items)),
        size=sum(item.size for item in plan.items),
        taken=[item.key for item in taken],
        restored=[item.key for item in plan.restore],
        destroyed=[item.key for item in (*plan.destroy, *(taken if plan.permanent else ()))],
        sessions_root=store.home.portable(store.home.sessions),
        storages_root=store.home.portable(store.home.storages),
        undoes=plan.undoes,
    )
    return operation, taken


def _commit(store: Store, plan: Plan, operation: Operation, taken: list[Item]) -> None:
    """Do the part that can still be rolled back, and roll it back if any of it fails."""
    try:
        store.journal.begin(operation, MOVING if taken else COMMITTED)
        if taken:
            _take(store, plan, operation, taken)
            store.journal.advance(operation, COMMITTED)
    except BaseException as error:
        if store.journal.stage_of(operation) == COMMITTED and isinstance(error, OSError):
            return  # Only the sync after the commit failed; finishing syncs again.
        try:
            if store.journal.stage_of(operation) != COMMITTED:
                roll_back(store, operation)
        except (OSError, Problem):
            if isinstance(error, Exception):
                raise unfinished(operation, error) from None
        if isinstance(error, OSError):
            raise Problem("write-failed", cause=cause_of(error)) from None
        raise


def _take(store: Store, plan: Plan, operation: Operation, taken: list[Item]) -> None:
    # Record first: a record with no move can be dropped, but a moved log with no record cannot be put back.
    store.trash.add(operation.id, taken)
    store.disk.sync()
    queue = iter(taken)
    for family in plan.take:
        with steps.holding(family.sessions):
            steps.move_out(store, [next(queue) for _ in family.items])
    store.journal.advance(operation, UNLISTING)
    store.refresh()
    steps.cut_entries(store, taken)
    store.hosts.forget([item.marks.session for item in taken if item.marks])


def _checked(store: Store, plan: Plan, operation: Operation, unreached: list[Problem]) -> Outcome:
    """Look at the disk before calling it done."""
    for items, wanted, code in ((plan.taken, False, "still-there"), (plan.restore, True, "not-back")):
        for item in items:
            for part in item.parts:
                path = store.home.locate(part.path)
                if (part.role == "folder" or not wanted) and part.entry is None and os.path.lexists(path) != wanted:
                    unreached.append(Problem(code, path=str(path)))
    if operation.destroyed:
        unreached += traces_of(store, [*plan.destroy, *plan.taken])
    waiting = [Problem("edits-pending")] if store.hosts.waiting(operation.sessions) else []
    return Outcome(plan, operation.id, waiting, unreached)
