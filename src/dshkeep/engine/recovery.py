"""The two ends of an operation, finished or rolled back. Applying and crash recovery share them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dshkeep.dsh.stores import ARCHIVED
from dshkeep.engine import pending, shared_spills, store_edits, subagent_lists, unpacked
from dshkeep.engine.journal import COMMITTED, MOVING, Operation
from dshkeep.engine.scratch import scratches
from dshkeep.engine.steps.destroy import destroy, forget
from dshkeep.engine.steps.put_back import Returned, put_back
from dshkeep.engine.store import Store
from dshkeep.engine.temp_folders import TempFolders
from dshkeep.errors import Problem, cause_of


def recover(store: Store) -> None:
    """Every command starts here. It takes our lock only if there is something to do."""
    unpacked.sweep(store.home)
    if not store.has_unfinished_work():
        return
    try:
        with store.locked():
            settle_journal(store)
    except Problem as problem:
        store.tell(problem)


def settle_journal(store: Store) -> list[tuple[Operation, Problem]]:
    """Returns the operations that could not be settled, and why."""
    stuck, unreadable = [], list[Problem]()
    operations = store.journal.unfinished(unreadable)
    if unreadable:  # There is no telling which sessions it is about.
        id = min(store.journal.stages().keys() - {operation.id for operation in operations})
        newer = next((problem for problem in unreadable if problem.code == "state-version"), None)
        raise newer or Problem("unfinished", operation=id, cause=unreadable[0])
    for operation in operations:
        roots = store.home.locate(operation.sessions_root), store.home.locate(operation.storages_root)
        theirs = Store(store.home._replace(sessions=roots[0], storages=roots[1]), store.disk, store.tell)
        try:
            store.disk.distrust(_folders_touched(theirs, operation))
            if operation.verb == "erase":
                _drop_erase(theirs, operation)
            elif store.journal.stage_of(operation) == COMMITTED:
                for problem in finish(theirs, operation):
                    store.tell(problem)
                store.tell(Problem("recovered-forward", operation=operation.id))
            else:
                store.tell(roll_back(theirs, operation))
        except (OSError, Problem) as error:
            stuck.append((operation, unfinished(operation, error)))
            store.tell(stuck[-1][1])
        finally:
            theirs.hosts.disconnect()
    store.refresh()
    with suppress(OSError, Problem):  # They stay pending.
        for folder in (store.home.state, store.journal.folder, store.home.storages):
            store.disk.sweep(folder)
        if pending.path(store.home).exists():
            from dshkeep.engine.edits import turns

            store_edits.settle(store, {})
            subagent_lists.settle(store)
            turns.scrub_pending_caches(store)
        store.disk.sync()
    return stuck


def held_up(store: Store, operation: Operation) -> set[str]:
    """The sessions and data that a stuck operation has yet to deal with."""
    with suppress(Problem):
        if operation.keys:
            return {item.subject.id for item in store.trash.find(operation.keys)}
    return set(operation.sessions)


def _folders_touched(store: Store, operation: Operation) -> Iterator[Path]:
    yield from (store.home.state, store.home.storages, store.journal.folder, store.trash.folder)
    for item in store.trash.find(operation.keys):
        for part in item.parts:
            yield from (store.trash.slot(item, part).parent, *store.home.locate(part.path).parents[:2])


def _drop_erase(store: Store, operation: Operation) -> None:
    """An erase cannot be resumed, as its string is not stored. Each file is whole, so only temp files need to go."""
    sessions = (store.catalog.by_id[id] for id in operation.sessions if id in store.catalog.by_id)
    scratch = (record.path for record in scratches(store.home).values() if record.is_there)
    trees = (store.trash.folder, store.home.root / "attachments", *scratch)
    nested = (Path(folder) for tree in trees for folder, _, _ in os.walk(tree))
    spills = {file.path.parent for file in TempFolders(store.home).files()}
    for folder in (store.home.storages, store.home.caches, *(Path(each.folder) for each in sessions), *nested, *spills):
        store.disk.sweep(folder)
    store.journal.advance(operation, None)
    store.tell(Problem("erase-interrupted", operation=operation.id))


def roll_back(store: Store, operation: Operation) -> Problem:
    """Returns what to tell the user about it."""
    store.disk.sweep(store.home.storages)
    store.disk.sweep(store.journal.folder)
    items = store.trash.of_operation(operation.id)
    if operation.verb == "mv":
        from dshkeep.engine import half_moved

        if report := half_moved.settle(store, operation, items):
            return report
    for item in items:
        if item.marks and item.subject.id in operation.released:
            item.marks.unarchive = ARCHIVED not in item.marks.lists
        elif store.journal.stage_of(operation) == MOVING:
            item.marks = None  # Its marks are untouched so far, and the user may have changed them since.
    returned = put_back(store, items)
    store.trash.strike(returned.items, returned.remains)
    for problem in returned.problems:
        store.tell(problem)
    if returned.failure:
        raise returned.failure
    store.trash.tidy(operation.id)
    if returned.problems:
        store.journal.give_up(operation.id)  # In the history, what stays in the trash can be undone later.
        return Problem("recovered-partly", operation=operation.id)
    store.journal.abandon(operation)
    return Problem("recovered-back", operation=operation.id)


def finish(store: Store, operation: Operation) -> list[Problem]:
    store.disk.sweep(store.home.storages)
    store.disk.sync()
    restoring = store.trash.find(operation.restored)
    returned = put_back(store, restoring) if restoring else Returned([], [], [])
    destroying = store.trash.find(operation.destroyed)
    shared_spills.hand_back(store, returned.items, destroying)
    store.disk.sync()
    # Before a parent's log is rewritten, which may need the room.
    destroyed, failure = destroy(store, destroying)
    subagent_lists.settle(store, gone=store.trash.find(operation.taken), back=returned.items)
    store.disk.sync()
    store.trash.strike(returned.items, returned.remains)
    if operation.destroyed:
        forget(store, destroyed)
    for emptied in {key.partition(".")[0] for key in (*operation.restored, *operation.destroyed)}:
        store.trash.tidy(emptied)
    if error := returned.failure or failure:
        raise error
    store.journal.advance(operation, None)
    return returned.problems


def unfinished(operation: Operation, error: BaseException) -> Problem:
    return Problem("unfinished", operation=operation.id, cause=error if isinstance(error, Problem) else cause_of(error))
