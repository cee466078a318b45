"""Choosing items in the trash by session id, item key or operation."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from dshkeep.engine.trash import Item
from dshkeep.operations.ids import Ids

_KEY = re.compile(r"op-\d+(\.\d+)?")


def find_items(trashed: Sequence[Item], typed: Iterable[str]) -> list[list[Item]]:
    """For each name, the items that it means. A session can be in the trash more than once."""
    named = defaultdict(list)
    for item in trashed:
        named[item.subject.id].append(item)
    ids = Ids(named, unknown="not-in-trash")
    found = []
    for text in typed:
        key = text.strip().lower()
        if _KEY.fullmatch(key) and (items := [item for item in trashed if key in (item.key, item.operation)]):
            found += [[item] for item in items]
        else:
            found.append(named[ids.resolve(text)])
    return found


def with_subagents(trashed: Sequence[Item], chosen: Iterable[Item], *, any_operation: bool) -> list[Item]:
    """`chosen` and their subagents at any depth, in the trash's order."""
    children = defaultdict(list)
    for item in trashed:
        children[item.subject.owner].append(item)
    queue = list(chosen)
    keys = {item.key for item in queue}
    for item in queue:
        for child in children[item.subject.id] if item.kind == "session" else ():
            if child.key not in keys and (any_operation or child.operation == item.operation):
                keys.add(child.key)
                queue.append(child)
    return [item for item in trashed if item.key in keys]
