"""What a purge's plan says of files that are the user's own, and not a conversation."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from dshkeep.dsh.content import claim_of
from dshkeep.dsh.home import LOCK_NAME
from dshkeep.engine.following import followed
from dshkeep.engine.kinds import OnPurge
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem
from dshkeep.operations.scratch.keep import unkept_in

_MOST_NAMED = 20


def warnings_for(store: Store, items: Iterable[Item]) -> Iterator[Problem]:
    for item in items:
        if item.kind.on_purge is OnPurge.ONLY_IF_NAMED and item.parts:
            yield _warning("purges-older-copies", item, [str(store.home.locate(part.path)) for part in item.parts])
        if part := item.folder:
            folder = store.trash.slot(item, part) if item.key else store.home.locate(part.path)
            if names := _not_dshs(folder, item.subject.id):
                yield _warning("purges-other-files", item, names)
        # A scratch folder that is still in its project has its warning from `Belongings`.
        for part in (part for part in followed(store, item).parts if item.key and part.role == "scratch"):
            project = store.home.locate(part.path).parents[1]
            if names := unkept_in(store, item.subject.id, store.trash.slot(item, part), project):
                yield _warning("purges-unkept", item, names)


def _warning(code: str, item: Item, names: list[str]) -> Problem:
    return item.problem(code, item=item.key or None, count=len(names), files=names[:_MOST_NAMED])


def _not_dshs(folder: Path, id: str) -> list[str]:
    """All in a session's folder but its lock, its logs, their unfinished writes, and copies of them."""
    found = []
    for parent, _, names in os.walk(folder):
        for name in names:
            if parent == str(folder) and (name == LOCK_NAME or (name.startswith("session.") and ".jsonl" in name)):
                continue
            path = Path(parent, name)
            claim = claim_of(str(path)) if path.is_file() and not path.is_symlink() else None
            if claim is None or claim.id != id:
                found.append(path.relative_to(folder).as_posix())
    return sorted(found)
