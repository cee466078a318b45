"""Removing an empty folder. It holds nothing, so nothing goes to the trash, and there is nothing to take back."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem


def make(store: Store, items: Sequence[Item]) -> None:
    edit = items[0].edit or {}
    store.disk.remove_if_empty(folder := Path(edit["folder"]))
    if not folder.exists():
        store.disk.sync()
        store.disk.remove(store.home.locate(edit["record"]))


def obstacle(store: Store, item: Item) -> Problem | None:
    return None


def revert(store: Store, item: Item) -> None:
    """The plugin makes the folder again when it is needed."""
