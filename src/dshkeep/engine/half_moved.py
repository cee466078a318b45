"""An interrupted `mv` whose moved sessions DSH has written to since. They cannot go back, so their families move on."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from dshkeep.engine.edits.replace_files import ReplaceFiles, has_arrived
from dshkeep.engine.journal import COMMITTED, Operation
from dshkeep.engine.steps.put_back import put_back, regroup
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem


def settle(store: Store, operation: Operation, items: Sequence[Item]) -> Problem | None:
    """Finish the move for those families and roll back the others. None if all of it can be rolled back."""
    store.refresh(thoroughly=True)
    owners = {item.subject.id: item.subject.owner for item in items}

    def top(id: str) -> str:
        line = [id]
        while (owner := owners[line[-1]]) and owner in owners and owner not in line:
            line.append(owner)
        return line[-1]

    moves = {item.key: ReplaceFiles.of(item) for item in items}
    fixed = {item.key for item in items if has_arrived(store, item) and moves[item.key].obstacle(store, item)}
    if not (families := {top(item.subject.id) for item in items if item.key in fixed}):
        return None
    # The others start again from their originals, wherever the kill had left them.
    returned = put_back(store, [item for item in items if item.key not in fixed])
    if failure := returned.failure or next(iter(returned.problems), None):
        raise failure
    moving = [item for item in items if top(item.subject.id) in families]
    for item in [item for item in moving if item.key not in fixed and not moves[item.key].fits_plan(store, item)]:
        store.tell(item.problem("left-behind"))
        moving.remove(item)
    for item in moving:
        store.refresh()
        if item.key in fixed:
            moves[item.key].place_the_rest(store, item)
        else:
            moves[item.key].make(store, [item])
    store.refresh()
    if store.hosts.any_unmanaged():
        raise Problem("quit-dsh-first")  # It would overwrite the list of workspaces.
    regroup(store, moving, back=False)
    keys, ids = [item.key for item in moving], [item.subject.id for item in moving]
    store.trash.strike(item for item in items if item.key not in keys)
    done = structs.replace(operation, taken=keys, sessions=ids, size=sum(item.size for item in moving))
    store.journal.begin(done, store.journal.stage_of(operation) or COMMITTED)
    store.journal.advance(done, None)
    code = "recovered-forward" if keys == operation.taken else "recovered-split"
    return Problem(code, operation=operation.id, count=len(moving))
