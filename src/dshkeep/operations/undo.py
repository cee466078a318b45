"""`history` and `undo`. An undo is a new operation, linked to the one that it takes back."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct, structs

from dshkeep.engine.journal import Operation, number_of
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.remove import Removal, plan_removal
from dshkeep.operations.restore import restoring
from dshkeep.operations.survey import moment


class HistoryEntry(Struct):
    """`state` is `undoable`, `undone` (by `undo` or `trash restore`), `permanent`, or for a restored edit, `final`."""

    id: str
    verb: str
    time: datetime
    state: str
    sessions: list[str]
    title: str | None
    bytes: int
    undoes: str | None
    automatic: bool


def _history(store: Store) -> list[tuple[Operation, str]]:
    """Each operation with its state, newest first."""
    unreadable: list[Problem] = []
    operations = store.journal.history(unreadable)
    for problem in unreadable:
        store.tell(problem)
    in_trash = {item.key for item in store.trashed()}
    destroyed = {key for operation in operations for key in operation.destroyed}
    undone = {operation.undoes for operation in operations}

    def state(operation: Operation) -> str:
        if operation.verb != "purge" and in_trash.intersection(operation.taken):
            return "undoable"
        if operation.verb in ("erase", "purge") or operation.destroyed or destroyed.intersection(operation.taken):
            return "permanent"
        return "undone" if operation.taken or operation.id in undone else "undoable" if operation.redoable else "final"

    return [(operation, state(operation)) for operation in reversed(operations)]


def history(store: Store) -> list[HistoryEntry]:
    # Titles are looked up, not recorded, so that a purge has nothing to remove from the history.
    titles = {item.subject.id: item.subject.label or item.subject.title for item in store.trashed()}
    titles |= {session.id: session.label or session.title for session in store.catalog.sessions}
    return [
        HistoryEntry(
            each.id,
            each.verb,
            moment(each.time),
            state,
            each.sessions,
            titles.get(each.sessions[0]) if each.sessions else None,
            each.size,
            each.undoes,
            each.automatic,
        )
        for each, state in _history(store)
    ]


def plan_undo(store: Store, typed: str | None = None) -> Plan:
    entries = _history(store)
    if typed is None:
        # Repeated undos walk back through the history, instead of undoing one another.
        entries = [
            (each, state)
            for each, state in entries
            if state not in ("undone", "final") and not each.automatic and (each.taken or not each.undoes)
        ]
        if not entries:
            return Plan("undo")
    elif not (entries := [entry for entry in entries if number_of(entry[0].id) == number_of(typed.strip().lower())]):
        raise Problem("unknown-operation", text=typed)
    operation, state = entries[0]
    if state != "undoable":
        codes = {"undone": "already-undone", "permanent": "cannot-undo", "final": "cannot-redo"}
        raise Problem(codes[state], operation=operation.id)
    if operation.taken:
        trashed = store.trashed()
        items = [item for item in trashed if item.operation == operation.id]
        plan = restoring(store, trashed, items, "undo", operation.id)
        if missing := len(operation.taken) - len(items):
            plan.remarks.append(Problem("partly-out-of-trash", count=missing))
        return plan
    present = tuple(id for id in operation.sessions if id in store.catalog.by_id)
    if not present:
        raise Problem("already-undone", operation=operation.id)
    return structs.replace(plan_removal(store, Removal(present)), verb="undo", undoes=operation.id)
