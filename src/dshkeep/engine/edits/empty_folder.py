"""Removing an empty folder. It holds nothing, so nothing goes to the trash, and there is nothing to take back."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from dshkeep.engine.edits.edit import Edit
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem


class EmptyFolder(Edit):
    changes_log = False
    folder: str
    record: str

    def make(self, store: Store, items: Sequence[Item]) -> None:
        store.disk.remove_if_empty(folder := Path(self.folder))
        if not folder.exists():
            store.disk.sync()
            store.disk.remove(store.home.locate(self.record))

    def obstacle(self, store: Store, item: Item) -> Problem | None:
        return None

    def revert(self, store: Store, item: Item) -> None:
        """The plugin makes the folder again when it is needed."""
