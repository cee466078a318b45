"""Applying a plan under the journal."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from dshkeep.dsh.session import is_unchanged
from dshkeep.engine import full_disk, pending, store_edits, subagent_lists
from dshkeep.engine.check import traces
from dshkeep.engine.check.clues import Clues, clues_of
from dshkeep.engine.edits import edit_of
from dshkeep.engine.feasibility import feasible
from dshkeep.engine.journal import COMMITTED, MOVING, UNLISTING, Operation
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Outcome, Plan
from dshkeep.engine.recovery import finish, held_up, roll_back, settle_journal, unfinished
from dshkeep.engine.steps.put_back import HOST_FAULTS, regroup
from dshkeep.engine.steps.take import cut_entries, held_family, move_out, unlist
from dshkeep.engine.store import Store
from dshkeep.engine.trash import DATA, Item, numbered
from dshkeep.errors import Problem, cause_of

Planner = Callable[[Store], Plan]
T = TypeVar("T")


def planned(store: Store, planner: Planner) -> Plan:
    """A plan whose own sessions are freshly read, although the rest of the catalog may be remembered."""
    try:
        plan = planner(store)
    except Problem as refusal:
        if not store.hosts.waited_for(refusal):
            raise
        plan = planner(store)
    if changed := [session for session in plan.sessions if session.stamp and not is_unchanged(session)]:
        store.refresh(*changed)
        plan = planner(store)
    for item in plan.taken:
        if edit := edit_of(item):
            edit.require(store, item)
    return feasible(store, plan)


@contextmanager
def replanned(
    store: Store, plan_again: Callable[[], T], was_shown: Callable[[T], bool]
) -> Iterator[tuple[T, list[tuple[Operation, Problem]]]]:
    """Hold our lock, with a fresh plan that is still what the user saw, and the operations that are stuck."""
    with store.locked():
        store.hosts.disconnect()  # DSH may have started or stopped while the user was deciding.
        stuck = settle_journal(store)
        with store.hosts.changing():
            if not was_shown(plan := plan_again()):
                raise Problem("stale-plan")
            yield plan, stuck


def apply(store: Store, planner: Planner, digest: str) -> Outcome:
    with replanned(store, lambda: planned(store, planner), lambda plan: plan.matches(digest)) as (plan, stuck):
        if not plan.items:
            return Outcome(plan)
        operation, taken = _record(store, plan)
        for earlier, problem in stuck:
            if not held_up(store, earlier).isdisjoint(item.subject.id for item in plan.items):
                raise problem
        lapses: list[Problem] = []
        store.hosts.report_lapse = lapses.append
        has_room = _commit_if_room(store, plan, operation, taken)
        try:
            clues = None
            if not has_room:
                clues = clues_of(store, [*plan.destroy, *filter(plan.destroys, plan.taken)])
                full_disk.purge(store, plan, operation, taken)
            elif plan.permanent:
                clues = clues_of(store, store.trash.find(operation.destroyed))
            unreached = _despite_host(store, lambda: finish(store, operation))
        except (OSError, Problem) as error:
            problem = unfinished(operation, error)
            if operation.id not in store.journal.stages() and not has_room:
                problem = Problem("purge-unrecorded", cause=problem.details["cause"])
            return Outcome(plan, operation.id, unreached=[problem])
        if plan.destroy or any(item.kind is not Kind.SESSION for item in plan.items):
            # DSH itself tells its tabs only of sessions that come and go.
            store.hosts.alert_tabs(repaired=plan.verb == "repair")
        return _checked(store, plan, operation, unreached, lapses[:1], clues)


def _despite_host(store: Store, settle: Callable[[], T]) -> T:
    """If a running DSH fails us, try once more, which is safe. The second try does without the call that failed."""
    try:
        return settle()
    except Problem as problem:
        if problem.code not in HOST_FAULTS:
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
        size=sum(item.size for item in plan.counted) + sum(plan.attached.values()),
        taken=[item.key for item in taken],
        restored=[item.key for item in plan.restore],
        destroyed=[item.key for item in (*plan.destroy, *filter(plan.destroys, taken))],
        sessions_root=store.home.portable(store.home.sessions),
        storages_root=store.home.portable(store.home.storages),
        undoes=plan.undoes,
        automatic=plan.automatic,
        redoable={item.subject.id for item in plan.restore} == {it.subject.id for it in plan.restore if it.folder},
        workspace=next((it.subject.workspace for it in plan.items if it.is_switch), None),
        released=tuple(id for family in plan.take for id in family.open),
    )
    return operation, taken


def _commit_if_room(store: Store, plan: Plan, operation: Operation, taken: list[Item]) -> bool:
    """False, with nothing changed, for a purge that must do without the journal and the trash."""
    if plan.permanent and full_disk.is_full(store):
        return False
    try:
        _commit(store, plan, operation, taken)
    except Problem as problem:
        is_rolled_back = problem.code == "write-failed"
        if plan.permanent and is_rolled_back and full_disk.ran_out(store, problem.__cause__, operation.size):
            return False
        raise
    return True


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
                if (report := _despite_host(store, lambda: roll_back(store, operation))).code != "recovered-back":
                    store.tell(report)
                for problem in _store_edits_waiting(store, operation):
                    store.tell(problem)
        except (OSError, Problem):
            if isinstance(error, Exception):
                raise unfinished(operation, error) from None
        if isinstance(error, OSError):
            raise Problem("write-failed", cause=cause_of(error)) from error
        raise


def _take(store: Store, plan: Plan, operation: Operation, taken: list[Item]) -> None:
    # Record first: a record with no move can be dropped, but a moved log with no record cannot be put back.
    store.trash.add(operation.id, taken)
    store.disk.sync()
    if plan.supply:
        plan.supply(taken)
    queue, known = iter(taken), set(store.catalog.by_id)
    for done, family in enumerate(plan.take):
        store.progress(done, len(plan.take))
        items = [next(queue) for _ in family.items]
        if edit := edit_of(items[0]):
            edit.make(store, items)
            continue
        with held_family(store, plan, family):
            move_out(store, items)
    if any(item.kind in (Kind.UNUSED, Kind.UPLOAD) for item in taken):
        _require_no_new_user(store, plan, known)
    store.journal.advance(operation, UNLISTING)
    store.refresh()
    regroup(store, taken, back=False)
    cut_entries(store, taken)
    unlist(store, plan, taken)


def _require_no_new_user(store: Store, plan: Plan, known: set[str]) -> None:
    """The attachments have left, so DSH would now store them anew. Until now, a fork could come to cite them."""
    has_held = store.hosts.has_pause_held()  # This also has the hosts write their newest sessions.
    store.refresh()
    sources = {item.subject.id for item in plan.items}
    forks = (each for each in store.catalog.sessions if each.seeded and each.id not in known)
    if not has_held or any(fork.parent is None or fork.parent in sources for fork in forks):
        raise Problem("stale-plan")


def _store_edits_waiting(store: Store, operation: Operation) -> list[Problem]:
    if not store_edits.is_waiting(store, operation.sessions):
        return []
    return [Problem("edits-refused" if store.hosts.managed and not store.hosts.any_unmanaged() else "edits-pending")]


def _checked(
    store: Store, plan: Plan, operation: Operation, unreached: list[Problem], lapses: list[Problem], clues: Clues | None
) -> Outcome:
    """Look at the disk before calling it done."""
    foreseen = set(map(repr, plan.skipped))  # What the plan left out on purpose has not failed.
    unreached = [problem for problem in unreached if repr(problem) not in foreseen]
    # Where an edit has replaced files, their paths are rightly still in use.
    moved = [item for item in plan.taken if item.is_deletion or not item.edit]
    swapped = {part.path for item in plan.restore for part in item.files}
    for items, wanted, code in ((moved, False, "still-there"), (plan.restore, True, "not-back")):
        for item in items:
            for part in item.files:
                path = store.home.locate(part.path)
                if (part.role == "folder" if wanted else part.path not in swapped) and os.path.lexists(path) != wanted:
                    unreached.append(Problem(code, path=str(path)))
    left, copies = traces.look_for(store, clues) if clues is not None else ([], [])
    waiting = [*_store_edits_waiting(store, operation), *lapses]
    if subagent_lists.is_waiting(store, operation.sessions):
        waiting.append(Problem("listing-pending" if store.hosts.managed else "listing-after-exit"))
    if not set(pending.load(store.home).caches).isdisjoint(operation.sessions):
        waiting.append(Problem("caches-pending"))
    return Outcome(plan, operation.id, waiting, [*unreached, *left], copies)
