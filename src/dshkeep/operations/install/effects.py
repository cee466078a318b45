"""What installing and uninstalling mean outside the profile: what will be isolated, and what stays."""

from __future__ import annotations

import os
from collections import Counter
from typing import Literal

from msgspec import Struct

from dshkeep.dsh.home import Home
from dshkeep.dsh.stores import WORKSPACE, Stores
from dshkeep.engine import scratch
from dshkeep.engine.disk import Disk
from dshkeep.engine.trash import Trash
from dshkeep.errors import Problem
from dshkeep.operations.scratch.default import judge


class Isolated(Struct):
    """`workspace` is None for a default workspace that DSH has not made yet."""

    workspace: str | None
    state: Literal["marked", "default", "default-if-empty", "default-holds-files", "default-off"]


class Leftover(Struct):
    kind: Literal["scratch", "trash"]
    path: str
    count: int


def isolation_after_install(home: Home, *, afresh: bool) -> tuple[scratch.Verdict, list[Isolated]]:
    try:
        stores = Stores(home.storages)
        default, names = stores.default_workspace, list(stores.lists)
    except Problem:  # A damaged store is no reason not to install what can mend it.
        default, names = None, []
    paths = [name.removeprefix(WORKSPACE) for name in names if name.startswith(WORKSPACE)]
    found = [Isolated(path, "marked") for path in paths if os.path.lexists(os.path.join(path, scratch.MARKER))]
    verdict = judge(home, default, afresh=afresh)
    # DSH makes a default workspace only in a home that has no other.
    if any(each.workspace == default for each in found) or (paths and default is None):
        return verdict, found
    if scratch.default_off_path(home).exists():
        return verdict, [Isolated(default, "default-off"), *found]
    if verdict.held_files is None:
        return verdict, [Isolated(default, "default-if-empty"), *found]
    return verdict, [Isolated(default, "default-holds-files" if verdict.held_files else "default"), *found]


def leftovers(home: Home) -> list[Leftover]:
    folders = [each.path for each in scratch.scratches(home).values() if each.is_there]
    parents = Counter(str(folder.parent) for folder in folders)
    found = [Leftover("scratch", parent, count) for parent, count in sorted(parents.items())]
    trash, unreadable = Trash(home, Disk()), list[Problem]()
    count = len(trash.items(unreadable)) + len(unreadable)
    return [*found, Leftover("trash", str(trash.folder), count)] if count else found
