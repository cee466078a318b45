"""Choosing items in the trash by session id, item key or operation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from dshkeep.engine.kinds import Kind
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem
from dshkeep.operations.common.ids import Ids


def find_items(trashed: Sequence[Item], typed: Iterable[str], by_id: Callable[[Item], bool] = bool) -> list[list[Item]]:
    """For each name, the items that it means. A session can be in the trash more than once."""
    named, keyed = defaultdict(list), defaultdict(list)
    for item in trashed:
        named[item.subject.id].append(item)
        for key in (item.key, item.operation):
            keyed[key].append(item)
    ids = Ids(named, unknown="not-in-trash")
    found = []
    for text in typed:
        if (key := text.strip().lower()) in keyed:
            found += [[item] for item in keyed[key]]
        elif items := list(filter(by_id, named[id := ids.resolve(text)])):
            found.append(items)
        else:
            raise Problem("not-deleted", id=id, candidates=list(dict.fromkeys(item.operation for item in named[id])))
    return found


def with_subagents(trashed: Sequence[Item], chosen: Iterable[Item], *, any_operation: bool) -> list[Item]:
    """`chosen` and their subagents at any depth, in the trash's order."""
    children = defaultdict(list)
    for item in trashed:
        children[item.subject.owner].append(item)
    queue = list(chosen)
    keys = {item.key for item in queue}
    for item in queue:
        if item.kind is not Kind.SESSION:
            continue
        for child in children[item.subject.id]:
            if child.key not in keys and (any_operation or child.operation == item.operation):
                keys.add(child.key)
                queue.append(child)
    return [item for item in trashed if item.key in keys]
