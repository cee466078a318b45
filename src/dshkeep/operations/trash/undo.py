"""`history` and `undo`. An undo is a new operation, linked to the one that it takes back."""

from __future__ import annotations

from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import Literal

from msgspec import Struct, structs

from dshkeep.dsh.times import moment
from dshkeep.engine.edits import binds_its_operation
from dshkeep.engine.edits.replace_files import may_be_used
from dshkeep.engine.journal import Operation, number_of
from dshkeep.engine.kinds import Kind, OnRestore
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, attachment_of
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.common.request import Request
from dshkeep.operations.inventory.labels import labels
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.needed_images import with_objects
from dshkeep.operations.trash.restore import hindrance, restoring
from dshkeep.operations.trash.turn_copies import still_hollow

# These pass by themselves once DSH lets go of the session.
_NOT_NOW = ("session-live", "session-working", "sandboxed")
_REFUSALS = {
    "undone": "already-undone",
    "permanent": "cannot-undo",
    "final": "cannot-redo",
    "unfinished": "still-unfinished",
    "given-up": "was-given-up",
}

HistoryState = Literal["undoable", "blocked", "undone", "permanent", "unfinished", "given-up", "final"]


class HistoryEntry(Struct):
    """`blocked` is by a later change (see `reason`), and `final` is the state of a restored edit,
    or of restored sessions that have gone again."""

    id: str
    verb: str
    time: datetime
    state: HistoryState
    sessions: list[str]
    title: str | None
    bytes: int
    undoes: str | None
    automatic: bool
    reason: Problem | None = None


class _History:
    def __init__(self, store: Store) -> None:
        self._store, unreadable = store, list[Problem]()
        filed, unfinished = store.journal.history(unreadable), store.journal.unfinished([])
        for problem in unreadable:
            store.tell(problem)
        self.operations = sorted((*filed, *unfinished), key=lambda each: -number_of(each.id))
        """Newest first."""
        self.trashed = store.trashed()
        self._items: dict[str, list[Item]] = defaultdict(list)
        for item in self.trashed:
            self._items[item.operation].append(item)
        self._unfinished = {operation.id for operation in unfinished}
        self._cut_short = {operation.id for operation in store.journal.cut_short()}
        self._condemned = store.journal.condemned()
        self._destroyed = {key for operation in filed for key in operation.destroyed}
        self._hollow = still_hollow(self.trashed, ())
        self._undone = {operation.undoes for operation in filed}

    def items_of(self, operation: Operation) -> list[Item]:
        return self._items.get(operation.id, [])

    def state(self, operation: Operation) -> HistoryState:
        """By our own records alone."""
        if operation.id in self._unfinished:
            return "unfinished"
        if operation.verb != "purge" and self.items_of(operation):
            return "undoable"
        if operation.id in self._cut_short:
            return "given-up"
        if operation.verb in ("erase", "purge") or operation.destroyed or self._destroyed.intersection(operation.taken):
            return "permanent"
        if operation.taken or operation.id in self._undone:
            return "undone"
        is_here = any(id in self._store.catalog.by_id for id in operation.sessions)
        return "undoable" if operation.redoable and is_here else "final"

    def blocker(self, operation: Operation) -> Problem | None:
        """Why an undo would be refused: one edit that must stay, or nothing at all that can return."""
        items = self.items_of(operation)
        if edits := list(filter(binds_its_operation, items)):
            found = (self._hindrance(operation, item) for item in edits)
            return next((problem for problem in found if problem and problem.code not in _NOT_NOW), None)
        ids, first = {item.subject.id for item in items}, None
        for item in (item for item in items if item.subject.owner not in ids):
            if (problem := self._hindrance(operation, item)) is None:
                return None
            first = first or problem
        return first

    def _hindrance(self, operation: Operation, item: Item) -> Problem | None:
        """Reading a log is slow, and needless if nothing has happened that could stand in the way."""
        store, number = self._store, number_of(operation.id)
        session = store.catalog.by_id.get(item.subject.id)
        is_touched = session is None or bool(session.refusal) or self._last_change.get(session.id, 0) > number
        try:
            if item.kind is Kind.OFFLOAD and self._last_purge > number:
                with_objects(store, self.trashed, [item], [])
            is_used = item.kind.on_restore is OnRestore.SWAP_BACK and may_be_used(store, item)
            return hindrance(store, item, self._condemned, self._hollow, reading=is_touched or is_used)
        except Problem as problem:
            return problem
        except OSError as error:
            return Problem("system-error", cause=cause_of(error))

    @cached_property
    def _last_change(self) -> dict[str, int]:
        return {id: number_of(each.id) for each in reversed(self.operations) for id in each.sessions}

    @cached_property
    def _last_purge(self) -> int:
        return max((number_of(each.id) for each in self.operations if each.destroyed), default=0)


def history(store: Store) -> list[HistoryEntry]:
    past = _History(store)
    # Titles are looked up, not recorded, so that a purge has nothing to remove from the history.
    titles = {item.subject.id: item.subject.label or item.subject.title for item in past.trashed}
    titles |= {session.id: session.label or session.title for session in store.catalog.sessions}

    named = labels(store, past.trashed)

    def first_name(operation: Operation) -> str | None:
        found = (named.get(attachment_of(item) or "") for item in past.items_of(operation))
        return next((label.name for label in found if label and label.name), None)

    def entry(each: Operation) -> HistoryEntry:
        state = past.state(each)
        reason = past.blocker(each) if state == "undoable" else None
        return HistoryEntry(
            each.id,
            each.verb,
            moment(each.time),
            "blocked" if reason else state,
            each.sessions,
            titles.get(each.sessions[0]) if each.sessions else each.workspace or first_name(each),
            each.size,
            each.undoes,
            each.automatic,
            reason,
        )

    return list(map(entry, past.operations))


class Undo(Request, frozen=True, tag="undo"):
    operation: str | None
    """None is the user's newest."""

    def plan(self, store: Store) -> Plan:
        past, remarks = _History(store), list[Problem]()
        if self.operation is None:
            if (operation := _newest(past, remarks)) is None:
                return Plan("undo", remarks=remarks)
        else:
            named = (
                each for each in past.operations if number_of(each.id) == number_of(self.operation.strip().lower())
            )
            if (operation := next(named, None)) is None:
                raise Problem("unknown-operation", text=self.operation)
        if (state := past.state(operation)) != "undoable":
            code = "restored-are-gone" if state == "final" and operation.redoable else _REFUSALS[state]
            raise Problem(code, operation=operation.id)
        if items := past.items_of(operation):
            plan = restoring(store, past.trashed, items, "undo", operation.id)
            if missing := len(operation.taken) - len(items):
                remarks.append(Problem("partly-out-of-trash", count=missing))
        else:
            plan = Remove(tuple(id for id in operation.sessions if id in store.catalog.by_id)).plan(store)
        return structs.replace(plan, verb="undo", undoes=operation.id, remarks=[*plan.remarks, *remarks])


def _newest(past: _History, remarks: list[Problem]) -> Operation | None:
    """Repeated undos walk back through the history, instead of undoing one another."""
    for operation in past.operations:
        state = past.state(operation)
        if state == "permanent" and operation.verb == "erase":
            remarks.append(Problem("erase-passed-over", operation=operation.id))
            continue
        only_empty_folders = operation.verb == "scratch-gc" and operation.destroyed and state == "permanent"
        is_an_undo = operation.undoes and (operation.restored or not operation.taken) and state != "unfinished"
        if not (state in ("undone", "final", "given-up") or operation.automatic or is_an_undo or only_empty_folders):
            return operation
    return None
