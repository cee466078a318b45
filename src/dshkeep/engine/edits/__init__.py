"""Items that change something in place. Each kind has a module here, named after it, that is an `Editor`."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from dshkeep.errors import Problem

if TYPE_CHECKING:
    from dshkeep.engine.store import Store
    from dshkeep.engine.trash import Item


class Editor(Protocol):
    """One that puts new files where the item's were also has `withdraw(store, item)`, to clear their way back.

    One that changes workspaces has `regroup(store, items, back=)`, which edits DSH's stores once for all its items.
    """

    def make(self, store: Store, items: Sequence[Item]) -> None:
        """Make the edit of the first item, taking DSH's lock, and move the files of all to the trash."""

    def obstacle(self, store: Store, item: Item) -> Problem | None:
        """Why the edit cannot be taken back now. An edit that was never made, or is already undone, has none."""

    def revert(self, store: Store, item: Item) -> None:
        """Take the edit back, if and as far as it was made. Rollback and undo both come here, maybe twice."""


def editor_of(item: Item) -> Editor:
    return import_module(f"{__name__}.{item.kind}")
