"""Giving a session DSH's pin or archive mark, or taking it away. Only `workspace.json` changes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal
from weakref import WeakKeyDictionary

from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import ARCHIVED, PINNED, Marks, Position, Stores
from dshkeep.dsh.worktrees import may_own_worktree
from dshkeep.engine import store_edits
from dshkeep.engine.catalog import Catalog
from dshkeep.engine.edits.edit import Edit
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem

Deed = Literal["archive", "unarchive", "pin", "unpin"]

# An undo asks about each of thousands of items. The stores are read once for each look at the home.
_stores: WeakKeyDictionary[Catalog, Stores] = WeakKeyDictionary()


class SetMark(Edit):
    changes_log = False
    stands_alone = True
    deed: Deed
    lost: dict[str, Position]
    """The session's place in each list that it leaves."""

    def make(self, store: Store, items: Sequence[Item]) -> None:
        """`regroup` does it, in one write for all sessions."""

    def revert(self, store: Store, item: Item) -> None:
        """As for `make`."""

    def obstacle(self, store: Store, item: Item) -> Problem | None:
        if (session := store.catalog.by_id.get(item.subject.id)) is None:
            return item.problem("session-gone")
        if (stores := _stores.get(store.catalog)) is None:
            stores = _stores[store.catalog] = store_edits.current_stores(store)
        if refusal := stores.cannot_mark():
            return refusal
        if self.deed == "unpin" and session.id in stores.lists[ARCHIVED]:
            return item.problem("archived-has-no-pin")
        if self.deed == "unarchive" and session.id not in stores.lists[ARCHIVED]:
            is_pinned = session.id in stores.lists[PINNED]
            return item.problem("pinned-since") if is_pinned else harm_of_archiving(store, stores, session)
        return None

    @classmethod
    def regroup(cls, store: Store, items: Sequence[Item], *, back: bool) -> None:
        edits = {item.subject.id: cls.of(item) for item in items}
        if back:
            wishes = [
                Marks(id, edit.lost, unarchive=edit.deed == "archive", unpin=edit.deed == "pin")
                for id, edit in edits.items()
            ]
            store_edits.amend(store, wishes)
        else:
            _set(store, cls.of(items[0]).deed, list(edits))


def _set(store: Store, deed: Deed, ids: list[str]) -> None:
    name, is_given = PINNED if deed in ("pin", "unpin") else ARCHIVED, deed in ("pin", "archive")
    # As in DSH: a new pin comes first, a new archive mark last, and archiving takes the pin away.
    first_pin = next(iter(store_edits.current_stores(store).lists[PINNED]), None)
    following = [*ids[1:], first_pin if deed == "pin" else None]
    wishes = [
        Marks(
            id,
            {name: Position(index, None, following[index])} if is_given else {},
            unarchive=deed == "unarchive",
            unpin=deed in ("unpin", "archive"),
        )
        for index, id in enumerate(ids)
    ]
    store_edits.amend(store, wishes)
    marked = set(store_edits.current_stores(store).lists[name])
    if any((id in marked) != is_given for id in ids):
        raise Problem("marks-unchanged")


def harm_of_archiving(store: Store, stores: Stores, session: Session) -> Problem | None:
    """What the session or a subagent of it would lose. DSH stops an archived family, and removes its worktrees."""
    for member in store.catalog.with_subagents(session):
        if harm := _harm(store, stores, member):
            via = {} if member.id == session.id else {"via": member.id}
            return Problem(harm.code, **{**harm.details, "id": session.id, "title": session.title, **via})
    return None


def _harm(store: Store, stores: Stores, session: Session) -> Problem | None:
    if refusal := session.refusal or stores.refusal(session.id, session.title):
        return refusal
    if store.hosts.holder(session.id) is None:
        if refusal := store.hosts.live_refusal(session):  # Without the plugin, open may mean busy.
            return refusal
    elif work := store.hosts.residents()[session.id].work:
        return Problem("archiving-stops-work", work=work)
    if session.id in stores.scheduled:
        return Problem("archiving-ends-schedule")
    return Problem("archiving-removes-worktree") if may_own_worktree(session, busy=False) else None
