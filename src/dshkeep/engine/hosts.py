"""The only place that knows whether DSH is running, and so how its stores can be changed."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from dshkeep.dsh.lock import live_ids
from dshkeep.dsh.stores import WORKSPACE, Marks, Stores
from dshkeep.engine import pending

if TYPE_CHECKING:
    from dshkeep.engine.store import Store


class Hosts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._home = store.home
        self._root = store.home.portable(store.home.storages)

    def live(self) -> set[str]:
        return live_ids(self._store.catalog.sessions)

    def is_running(self) -> bool:
        from dshkeep.dsh.processes import running_hosts

        return bool(self.live() or running_hosts(self._home))

    def stores(self) -> Stores:
        """The stores as they will be once the pending edits are made."""
        stores = Stores(self._home.storages)
        self._edit(stores, pending.load(self._home).marks.get(self._root, {}))
        return stores

    def forget(self, ids: Collection[str]) -> None:
        self._settle(dict.fromkeys(ids))

    def announce(self, returning: Sequence[Marks]) -> None:
        self._settle({marks.session: marks for marks in returning})

    def make_pending_edits(self) -> None:
        self._settle({})

    def waiting(self, ids: Collection[str]) -> bool:
        """Whether an edit for one of `ids` is still to be made."""
        wishes = pending.load(self._home).marks.get(self._root, {})
        stores = Stores(self._home.storages)
        self._edit(stores, {id: wishes[id] for id in ids if id in wishes})
        return any(stores.edited())

    def _settle(self, wishes: Mapping[str, Marks | None]) -> None:
        queue = pending.load(self._home)
        present = self._store.catalog.by_id
        # A wish lapses when the session has come back, or gone, by other means.
        earlier = {id: wish for id, wish in queue.marks.pop(self._root, {}).items() if (id in present) == bool(wish)}
        if wishes := {**earlier, **wishes}:
            stores = Stores(self._home.storages)
            if self.is_running():
                queue.marks[self._root] = _still_needed(stores, wishes)
            else:
                self._edit(stores, wishes)
                for path, content in stores.edited():
                    self._store.disk.write(path.resolve(), content)
        pending.save(self._home, self._store.disk, queue)

    def _edit(self, stores: Stores, wishes: Mapping[str, Marks | None]) -> None:
        stores.drop(id for id, marks in wishes.items() if marks is None)
        if returning := [marks for marks in wishes.values() if marks]:
            stores.put(returning, self._store.absent_marks())


def _still_needed(stores: Stores, wishes: Mapping[str, Marks | None]) -> dict[str, Marks | None]:
    """Leave out what already holds, so that a later run does not redo what the user has since undone in DSH."""
    needed: dict[str, Marks | None] = {}
    for id, now in stores.marks(wishes).items():
        if (wish := wishes[id]) is None:
            if now != Marks(id):
                needed[id] = None
            continue
        # Membership stays on the list: a DSH that started while the session was away drops it at its next write.
        lists = {name: at for name, at in wish.lists.items() if name not in now.lists or name.startswith(WORKSPACE)}
        tasks = [task for task in wish.tasks if task.key not in stores.tasks]
        if lists or tasks:
            needed[id] = Marks(id, lists, tasks)
    return needed
