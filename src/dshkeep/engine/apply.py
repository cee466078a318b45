"""Applying a plan under the journal."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import TypeVar

from dshkeep.dsh.session import is_unchanged
from dshkeep.dsh.stores import Marks
from dshkeep.dsh.worktrees import may_own_worktree
from dshkeep.engine import marking, pending, relisting, steps, traces
from dshkeep.engine.clues import Clues
from dshkeep.engine.edits import editor_of
from dshkeep.engine.journal import COMMITTED, MOVING, UNLISTING, Operation
from dshkeep.engine.plan import Family, Outcome, Plan
from dshkeep.engine.recovery import finish, roll_back, settle_journal, unfinished
from dshkeep.engine.store import Store
from dshkeep.engine.trash import DATA, FREED, Item, numbered
from dshkeep.errors import Problem, cause_of

Planner = Callable[[Store], Plan]
T = TypeVar("T")


def planned(store: Store, planner: Planner) -> Plan:
    """A plan whose own sessions are freshly read, although the rest of the catalog may be remembered."""
    plan = planner(store)
    if changed := [session for session in plan.sessions if session.stamp and not is_unchanged(session)]:
        store.refresh(*changed)
        plan = planner(store)
    _require_features(store, plan)
    return plan


def _require_features(store: Store, plan: Plan) -> None:
    """Refuse now what a running DSH would fail at midway. Deleting and editing are checked session by session."""
    for item in plan.taken:
        if item.edit and item.edit.get("joins"):
            store.hosts.require("move")
        holder = store.hosts.holder(item.subject.id) if item.kind == "offload" else None
        if holder and (refusal := holder.hello.refusal("offload")):
            raise refusal


def apply(store: Store, planner: Planner, digest: str) -> Outcome:
    """Plan again under our lock, and carry the plan out if it still has the `digest` that the user saw."""
    with store.locked():
        store.hosts.disconnect()  # DSH may have started or stopped while the user was deciding.
        stuck = settle_journal(store)
        plan = planned(store, planner)
        if not plan.matches(digest):
            raise Problem("stale-plan")
        if not plan.items:
            return Outcome(plan)
        operation, taken = _record(store, plan)
        for earlier, problem in stuck:
            if set(earlier.sessions) & set(operation.sessions):
                raise problem
        lapses: list[Problem] = []
        store.hosts.report_lapse = lapses.append
        _commit(store, plan, operation, taken)
        try:
            clues = traces.clues_of(store, store.trash.find(operation.destroyed)) if plan.permanent else None
            unreached = _despite_host(store, lambda: finish(store, operation))
        except (OSError, Problem) as error:
            return Outcome(plan, operation.id, unreached=[unfinished(operation, error)])
        if any(item.kind != "session" for item in plan.items):
            # DSH itself tells them only of sessions that come and go.
            store.hosts.alert_tabs(repaired=plan.verb == "repair")
        return _checked(store, plan, operation, unreached, lapses[:1], clues)


def _despite_host(store: Store, settle: Callable[[], T]) -> T:
    """Finishing and rolling back can be repeated, and the second time they go round a host that has failed."""
    try:
        return settle()
    except Problem as problem:
        if problem.code not in ("host-failed", "internal-missing"):
            raise
    store.hosts.disconnect()
    return settle()


def _record(store: Store, plan: Plan) -> tuple[Operation, list[Item]]:
    id, now = store.journal.next_id(store.trash.operations()), time.time_ns() // 1_000_000
    taken = numbered(plan.taken, id, now)
    operation = Operation(
        id=id,
        verb=plan.verb,
        time=now,
        sessions=list(dict.fromkeys(item.subject.id for item in plan.items if item.subject.kind != DATA)),
        size=sum(item.size for item in plan.items),
        taken=[item.key for item in taken],
        restored=[item.key for item in plan.restore],
        destroyed=[
            item.key
            for item in (
                *plan.destroy,
                *(each for each in taken if each.kind == "vacant" or (plan.permanent and each.kind != FREED)),
            )
        ],
        sessions_root=store.home.portable(store.home.sessions),
        storages_root=store.home.portable(store.home.storages),
        undoes=plan.undoes,
        automatic=plan.automatic,
        redoable={item.subject.id for item in plan.restore}
        == {item.subject.id for item in plan.restore if item.folder},
        released=tuple(id for family in plan.take for id in family.open),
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
                store.hosts.disconnect()  # A call that was cut short would leave its answer in the channel.
                _despite_host(store, lambda: roll_back(store, operation))
                for problem in _store_edits_waiting(store, operation):
                    store.tell(problem)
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
    for done, family in enumerate(plan.take):
        store.progress(done, len(plan.take))
        items = [next(queue) for _ in family.items]
        if items[0].edit is not None:
            editor_of(items[0]).make(store, items)
            continue
        with steps.holding((_released(store, family, stop=bool(plan.stops)) if family.open else family).sessions):
            steps.move_out(store, items)
    store.journal.advance(operation, UNLISTING)
    store.refresh()
    steps.regroup(store, taken, back=False)
    steps.cut_entries(store, taken)
    marks = [item.marks for item in taken if item.marks]
    store.hosts.forget([each.session for each in marks], keep_cache=plan.keep_cache)
    kept = {each.session: Marks(each.session, each.lists, gone=True) for each in marks if plan.keep_listed}
    marking.settle(store, {each.session: kept.get(each.session) for each in marks})


def _released(store: Store, family: Family, *, stop: bool) -> Family:
    """The family once DSH has let go of it, which adds last rows to its logs."""
    residents = store.hosts.residents()
    busy = any(residents[id].work for id in family.open if id in residents)
    is_safe = not any(may_own_worktree(session, busy=busy) for session in family.sessions)
    store.hosts.release(family.open, stop=stop, archivable=family.open if is_safe else ())
    store.refresh(*family.sessions)
    catalog = store.catalog
    members = catalog.with_subagents(family.sessions[0])
    if {member.id for member in members} != {session.id for session in family.sessions}:
        raise Problem("stale-plan")
    return Family(family.items, [folder for member in members for folder in catalog.folders_of(member.id)])


def _store_edits_waiting(store: Store, operation: Operation) -> list[Problem]:
    if not marking.is_waiting(store, operation.sessions):
        return []
    return [Problem("edits-refused" if store.hosts.managed and not store.hosts.any_unmanaged() else "edits-pending")]


def _checked(
    store: Store, plan: Plan, operation: Operation, unreached: list[Problem], lapses: list[Problem], clues: Clues | None
) -> Outcome:
    """Look at the disk before calling it done."""
    moved = [item for item in plan.taken if not hasattr(editor_of(item) if item.edit else None, "withdraw")]
    for items, wanted, code in ((moved, False, "still-there"), (plan.restore, True, "not-back")):
        for item in items:
            for part in item.files:
                path = store.home.locate(part.path)
                if (part.role == "folder" or not wanted) and os.path.lexists(path) != wanted:
                    unreached.append(Problem(code, path=str(path)))
    left, copies = traces.look_for(store, clues) if clues is not None else ([], [])
    waiting = [*_store_edits_waiting(store, operation), *lapses]
    if relisting.is_waiting(store, operation.sessions):
        waiting.append(Problem("listing-pending" if store.hosts.managed else "listing-after-exit"))
    if not set(pending.load(store.home).caches).isdisjoint(operation.sessions):
        waiting.append(Problem("caches-pending"))
    return Outcome(plan, operation.id, waiting, [*unreached, *left], copies)
