"""What every edit must be able to do."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Self

import msgspec

from dshkeep.dsh.log.rows import Json
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem


class Division(NamedTuple):
    """An item as two with the same key: what can be taken back now, and what must stay in the trash."""

    returning: Item
    staying: list[Item]
    reasons: list[Problem]


class Edit(msgspec.Struct):
    """Its fields are stored as `Item.edit`. An undo is `withdraw`, the return of the item's files, then `revert`.

    Rollback and recovery take the same steps, so each must cope with an edit that is half made or already undone.
    """

    changes_log: ClassVar[bool] = True
    stands_alone: ClassVar[bool] = False
    """Whether the rest of its operation can be taken back without it."""

    @classmethod
    def of(cls, item: Item) -> Self:
        try:
            return msgspec.convert(item.edit, cls)
        except msgspec.ValidationError as error:
            raise Problem("store-unreadable", path=item.key, cause=str(error)) from None

    def stored(self) -> Json:
        return dict(msgspec.to_builtins(self))

    def require(self, store: Store, item: Item) -> None:
        """While planning, raise what `make` would meet midway."""

    @abstractmethod
    def make(self, store: Store, items: Sequence[Item]) -> None:
        """Make the edit, which is that of the first item, under DSH's lock, and move the files of all to the trash."""

    @abstractmethod
    def obstacle(self, store: Store, item: Item) -> Problem | None:
        """Why the edit cannot be taken back now."""

    def divide(self, store: Store, item: Item) -> Division:
        """For an edit without an obstacle. Most can only be taken back whole."""
        return Division(item, [], [])

    def withdraw(self, store: Store, item: Item) -> None:
        """Remove the new files that lie where the item's belong."""

    @abstractmethod
    def revert(self, store: Store, item: Item) -> None:
        """Take back the rest of the edit."""

    @classmethod
    def regroup(cls, store: Store, items: Sequence[Item], *, back: bool) -> None:
        """Change DSH's shared stores, once for all of an operation's items of this kind."""
