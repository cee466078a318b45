"""Changing DSH's shared stores: on disk, through the plugin, or later, when a DSH without it has exited."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from msgspec import structs

from dshkeep.dsh.profile.configuration import SESSIONS, STORAGES
from dshkeep.dsh.stores import ARCHIVED, PINNED, WORKSPACE, Marks, Stores, Workspace
from dshkeep.engine import pending
from dshkeep.engine.hosts.adapter import Adapter
from dshkeep.engine.store import Store
from dshkeep.errors import Problem

Wishes = Mapping[str, Marks | None]
"""By session: the marks that it should have again, or None if it should have none."""


def _pending_wishes(store: Store) -> Wishes:
    return pending.load(store.home).marks.get(store.home.portable(store.home.storages), {})


def current_stores(store: Store) -> Stores:
    """The stores as they will be once the pending edits are made."""
    return _edited(store, _pending_wishes(store))


def is_waiting(store: Store, ids: Collection[str]) -> bool:
    """Whether an edit for one of `ids` is still to be made."""
    wishes = _pending_wishes(store)
    waiting = {id: wishes[id] for id in ids if id in wishes}
    return bool(waiting) and any(_edited(store, waiting).edited())


def settle(store: Store, wishes: Wishes) -> None:
    """Make these edits and the pending ones, or leave them pending."""
    queue, root = pending.load(store.home), store.home.portable(store.home.storages)
    catalog, earlier = store.catalog, queue.marks.pop(root, {})
    if catalog.doubt(STORAGES):
        queue.marks[root] = {**earlier, **wishes}
        pending.save(store.home, store.disk, queue)
        return
    present = catalog.by_id.keys() | catalog.elsewhere
    unseen = {id: earlier.pop(id) for id in earlier.keys() - present - wishes.keys()} if catalog.doubt(SESSIONS) else {}
    # A wish lapses when the session has come back, or gone, by other means.
    earlier = {id: wish for id, wish in earlier.items() if (id in present) == _is_return(wish)}
    if wishes := {**earlier, **wishes}:
        before, after = Stores(store.home.storages), _edited(store, wishes)
        is_told = [_tell(store, adapter, _for_plugin(wishes, before, after)) for adapter in store.hosts.managed]
        queue.marks[root] = _beyond_us(before, wishes)
        if not all(is_told) or store.hosts.any_unmanaged():
            queue.marks[root] |= _still_needed(before, wishes)
        elif not store.hosts.managed:
            for path, content in after.edited():
                store.disk.write(path.resolve(), content)
        else:
            queue.marks[root] = _pins_left(store, wishes) | queue.marks[root]
    queue.marks[root] = unseen | queue.marks.get(root, {})
    pending.save(store.home, store.disk, queue)


def amend(store: Store, changes: Iterable[Marks]) -> None:
    """Change pins and archive marks. What is pending for the same sessions, such as a schedule's return, stays so."""
    earlier = _pending_wishes(store)
    settle(store, {change.session: _amended(earlier.get(change.session), change) for change in changes})
    store.disk.sync()


def _amended(wish: Marks | None, change: Marks) -> Marks:
    if wish is None or wish.gone:
        return change
    leaving = {ARCHIVED: change.unarchive, PINNED: change.unpin}
    return structs.replace(
        wish,
        lists={name: place for name, place in wish.lists.items() if not leaving.get(name)} | change.lists,
        unarchive=change.unarchive or (wish.unarchive and ARCHIVED not in change.lists),
        unpin=change.unpin or (wish.unpin and PINNED not in change.lists),
    )


def _pins_left(store: Store, wishes: Wishes) -> dict[str, Marks | None]:
    """A DSH that started before an upgrade still runs the old plugin, which passes over `unpin` without a word."""
    if not (ids := {id for id, wish in wishes.items() if wish and wish.unpin}):
        return {}
    return {id: Marks(id, unpin=True) for id in ids.intersection(Stores(store.home.storages).lists[PINNED])}


def _tell(store: Store, adapter: Adapter, edit: dict[str, Any]) -> bool:
    try:
        adapter.call("edit", **edit)
    except Problem as problem:
        store.tell(problem)
        return False
    return True


def _beyond_us(stores: Stores, wishes: Wishes) -> dict[str, Marks | None]:
    """What must wait for a dshkeep that knows the version of a store."""
    left: dict[str, Marks | None] = {}
    for id, wish in wishes.items():
        if wish is None or wish.gone:
            left |= {id: wish} if stores.refusal(id, None) else {}
        else:
            marks, reasons = stores.homeless(wish)
            left |= {id: marks} if reasons else {}
    return left


def add_workspace(store: Store, path: str) -> None:
    for adapter in store.hosts.managed:
        adapter.call("addWorkspace", path=path)
    if not store.hosts.managed:
        (stores := Stores(store.home.storages)).add_workspace(path)
        _write_unless_running(store, stores)


def put_workspaces(store: Store, workspaces: Iterable[Workspace]) -> None:
    """Bring back what `drop_empty_workspaces` took, even if the folders are gone."""
    stores = Stores(store.home.storages)
    # From the last, so that each finds the one that follows it already in place.
    for workspace in sorted(workspaces, key=lambda each: -each.index):
        if WORKSPACE + (path := workspace.record["path"]) not in stores.lists:
            for adapter in store.hosts.managed:
                adapter.call("putWorkspace", path=path, title=workspace.record.get("title"), next=workspace.next_shown)
            stores.put_workspace(workspace)
    _write_unless_running(store, stores)


def drop_empty_workspaces(store: Store, paths: Iterable[str]) -> None:
    """An empty one does no harm, so a DSH that refuses stops nothing."""
    stores = Stores(store.home.storages)
    wishes = filter(None, _pending_wishes(store).values())
    needed = {name for marks in (*wishes, *store.absent_marks()) for name in marks.lists}
    for path in sorted(paths):
        is_empty = stores.lists.get(WORKSPACE + path) == [] and WORKSPACE + path not in needed
        if is_empty and (workspace := stores.workspace(path)):
            for adapter in store.hosts.managed:
                try:
                    adapter.call("dropWorkspace", path=path)
                except Problem as problem:
                    store.tell(problem)
            stores.drop_workspace(workspace)
    _write_unless_running(store, stores)


def _write_unless_running(store: Store, stores: Stores) -> None:
    if not store.hosts.managed and not store.hosts.any_unmanaged():
        for file, content in stores.edited():
            store.disk.write(file.resolve(), content)


def start_registry(store: Store) -> None:
    """Give a home that DSH has never run on a place for pins and archive marks."""
    if not store.hosts.managed and not store.hosts.any_unmanaged():
        (stores := Stores(store.home.storages)).start_registry()
        for file, content in stores.edited():
            store.disk.write(file, content)


def _is_return(wish: Marks | None) -> bool:
    return wish is not None and not wish.gone


def _edited(store: Store, wishes: Wishes) -> Stores:
    stores = Stores(store.home.storages)
    stores.drop(id for id, wish in wishes.items() if not _is_return(wish))
    if returning := [wish for wish in wishes.values() if wish]:
        stores.put(returning, store.absent_marks())
    return stores


def _for_plugin(wishes: Wishes, before: Stores, after: Stores) -> dict[str, Any]:
    """The same edits as steps, since the host's memory may be ahead of the disk."""
    returning = [wish for wish in wishes.values() if wish]
    insert = {}
    for name, ids in after.lists.items():
        if wanted := {marks.session for marks in returning if name in marks.lists}:
            pairs = zip(ids, [*ids[1:], None], strict=False)
            insert[name] = [pair for pair in pairs if pair[0] in wanted][::-1]
    return {
        "drop": [id for id, wish in wishes.items() if not _is_return(wish)],
        "unarchive": [marks.session for marks in returning if marks.unarchive],
        "unpin": [marks.session for marks in returning if marks.unpin],
        "moving": [marks.session for marks in returning if marks.moves],
        "insert": insert,
        "dropTasks": [key for key in before.tasks if key not in after.tasks],
        "tasks": {task.key: task.value for marks in returning for task in marks.tasks if task.key in after.tasks},
    }


def _still_needed(stores: Stores, wishes: Wishes) -> dict[str, Marks | None]:
    """Leave out what already holds, so that a later run does not redo what the user has since undone in DSH."""
    needed: dict[str, Marks | None] = {}
    for id, now in stores.marks(wishes).items():
        if (wish := wishes[id]) is None or wish.gone:
            if now != Marks(id):
                needed[id] = wish
            continue
        # Membership stays on the list: a DSH that started while the session was away drops it at its next write.
        lists = {name: at for name, at in wish.lists.items() if name not in now.lists or name.startswith(WORKSPACE)}
        tasks = [task for task in wish.tasks if task.key not in stores.tasks]
        unpin = wish.unpin and PINNED in now.lists
        if lists or tasks or unpin or wish.unarchive or wish.moves:
            needed[id] = structs.replace(wish, lists=lists, tasks=tasks, unpin=unpin)
    return needed
