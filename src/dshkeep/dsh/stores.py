"""`workspace.json` and `schedule.json`: the shared stores that say where a session is listed and when it wakes."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from msgspec import Struct, field, structs

from dshkeep.errors import Problem, cause_of
from dshkeep.jsonio import as_node_writes

PINNED, ARCHIVED, WORKSPACE = "pinned", "archived", "workspace:"
_VERSIONS = {"workspace.json": (2,), "schedule.json": (1, 2)}
STORE_NAMES = tuple(_VERSIONS)
_GLOBAL_LISTS = {PINNED: "pinnedSessionIds", ARCHIVED: "archivedSessionIds"}
_ENDED = ("inactive", "ended")
"""The status of a schedule that is over, in version 1 and in version 2."""


class Position(Struct, array_like=True):
    """A place in a list. The neighbours find it again after the list has changed."""

    index: int
    previous: str | None
    next: str | None


class Task(Struct):
    key: str
    index: int
    value: Any


class Marks(Struct, omit_defaults=True):
    """All that the stores hold about one session. `lists` is keyed by PINNED, ARCHIVED, or WORKSPACE + path."""

    session: str
    lists: dict[str, Position] = field(default_factory=dict)
    tasks: list[Task] = field(default_factory=list)
    unarchive: bool = False
    """Set when it is to leave the archive, as when we archived it ourselves to make DSH let go of it."""
    gone: bool = False
    """Set when a deleted session is to stay on the lists all the same."""
    moves: bool = False
    """Set when the session leaves its workspace for the one in `lists`, and keeps its other marks."""
    unpin: bool = False


class Workspace(Struct):
    """A workspace's entry without its sessions, and the entries that follow it in the sidebar and in the file."""

    id: str
    record: dict[str, Any]
    index: int
    next_shown: str | None
    next_stored: str | None


class _Document:
    """One store file. It is edited as plain JSON, so keys that we do not know survive."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.value: Any = {}
        self.version: object = None
        self.edited = False
        self._ending = b""
        self._unknown_text: str | None = None
        try:
            raw = path.read_bytes()
            self.value = json.loads(raw)
            self.version = self.value["unit"]["version"]
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError) as error:
            raise Problem("store-unreadable", path=str(path), cause=cause_of(error)) from None
        except (KeyError, TypeError):
            raise Problem("store-unreadable", path=str(path), cause="unit.version is missing") from None
        else:
            self._ending = b"\n" if raw.endswith(b"\n") else b""
            if self.version not in _VERSIONS[path.name]:
                # It then reads as empty, and nothing is ever put into it.
                self._unknown_text, self.value = json.dumps(self.value), {}

    @property
    def is_unknown(self) -> bool:
        return self._unknown_text is not None

    def may_mention(self, id: str) -> bool:
        return json.dumps(id) in (self._unknown_text or "")

    def problem(self, code: str, **details: object) -> Problem:
        return Problem(code, path=str(self.path), found=self.version, **details)

    def encoded(self) -> bytes:
        return as_node_writes(self.value, indent=2) + self._ending

    def section(self, *keys: str) -> dict[str, Any]:
        """The object at `keys`, or a detached empty one if it is absent."""
        found = self.value
        for key in keys:
            found = found.get(key) or {}
            if not isinstance(found, dict):
                raise self.malformed(key)
        return found  # type: ignore[no-any-return]

    def ids(self, owner: dict[str, Any], key: str) -> list[str]:
        ids = owner.get(key, [])
        if not isinstance(ids, list) or not all(isinstance(id, str) for id in ids):
            raise self.malformed(key)
        return ids

    def malformed(self, key: str) -> Problem:
        return Problem("store-unreadable", path=str(self.path), cause=f"{key} has an unexpected shape")


def unknown_version(path: Path) -> Problem | None:
    """Why we leave the file alone, if it is one of the two stores in a version that we do not know."""
    with suppress(Problem):
        if path.name in _VERSIONS and (document := _Document(path)).is_unknown:
            return document.problem("store-version")
    return None


def owner_of(task: dict[str, Any]) -> str | None:
    """The session that a schedule wakes. Version 2 has a `target`, and may still hold rows of version 1."""
    owner = (task["target"] if isinstance(task.get("target"), dict) else task).get("sessionId")
    return owner if isinstance(owner, str) else None


class Stores:
    """Both stores as they are on disk. Edits stay in memory; `edited` hands out the new bytes."""

    def __init__(self, storages: Path) -> None:
        self._registry = registry = _Document(storages / "workspace.json")
        self._schedule = _Document(storages / "schedule.json")
        state = registry.section("global")
        self._owners = {name: (state, key) for name, key in _GLOBAL_LISTS.items()}
        for key in registry.section("tables", "workspaces"):
            workspace = registry.section("tables", "workspaces", key)
            self._owners[f"{WORKSPACE}{workspace.get('path')}"] = workspace, "sessionIds"
        default = registry.section("tables", "workspaces", str(state.get("defaultWorkspaceId")))
        self.default_workspace: str | None = default.get("path")
        self.lists = {name: registry.ids(owner, key) for name, (owner, key) in self._owners.items()}
        self.tasks = {
            key: self._schedule.section("tables", "tasks", key) for key in self._schedule.section("tables", "tasks")
        }

    def unknown(self) -> list[Problem]:
        return [file.problem("store-version") for file in (self._registry, self._schedule) if file.is_unknown]

    def refusal(self, id: str, title: str | None, *, schedules_too: bool = True) -> Problem | None:
        """Why the session cannot leave its place: a store that we cannot edit would go on naming it."""
        for file in (self._registry, self._schedule) if schedules_too else (self._registry,):
            if file.may_mention(id):
                return file.problem("in-unknown-store", id=id, title=title, lasting=True)
        return None

    def cannot_mark(self) -> Problem | None:
        """Why no session can be pinned or archived. Only DSH can start a registry, which it builds from the logs."""
        if self._registry.is_unknown:
            return self._registry.problem("store-version")
        return None if self._registry.section("global") else self._registry.problem("no-registry")

    @cached_property
    def scheduled(self) -> set[str | None]:
        """The sessions that a schedule may yet wake."""
        return {owner_of(task) for task in self.tasks.values() if task.get("status") not in _ENDED}

    def homeless(self, marks: Marks) -> tuple[Marks, list[Problem]]:
        """Those of the marks that the stores cannot hold in their present versions, and why."""
        lists = marks.lists if self._registry.is_unknown else {}
        tasks = [task for task in marks.tasks if not self._can_hold(task)]
        reasons = [
            file.problem("marks-wait") for file, left in ((self._registry, lists), (self._schedule, tasks)) if left
        ]
        return structs.replace(marks, lists=lists, tasks=tasks), reasons

    def _can_hold(self, task: Task) -> bool:
        # DSH 0.2.1 does not open a file with a task of version 2 in it.
        return not self._schedule.is_unknown and not (self._schedule.version == 1 and "target" in task.value)

    def edited(self) -> Iterator[tuple[Path, bytes]]:
        return ((file.path, file.encoded()) for file in (self._registry, self._schedule) if file.edited)

    def marks(self, ids: Collection[str], absent: Sequence[Marks] = ()) -> dict[str, Marks]:
        """The marks of `ids`. Counting `absent` sessions as neighbours lets all return in any order."""
        found = {id: Marks(id) for id in ids}
        for name, present in self.lists.items():
            if wanted := found.keys() & present:
                order = _merged(present, name, absent)
                padded = [None, *order, None]
                for index, id in enumerate(order):
                    if id in wanted:
                        found[id].lists[name] = Position(index, padded[index], padded[index + 2])
        for index, (key, task) in enumerate(self.tasks.items()):
            if marks := found.get(owner_of(task) or ""):
                marks.tasks.append(Task(key, index, task))
        return found

    def only_of(self, ids: Collection[str]) -> dict[str, bytes]:
        """By file name, the stores of a home that has these sessions alone. Other workspaces are left out."""
        wanted, found = set(ids), {}
        if self._registry.section("global"):
            registry = json.loads(json.dumps(self._registry.value))
            state, table = registry["global"], (registry.get("tables") or {}).get("workspaces") or {}
            lists = [(state, key) for key in _GLOBAL_LISTS.values()] + [(it, "sessionIds") for it in table.values()]
            for owner, key in lists:
                if key in owner:
                    owner[key] = [id for id in owner[key] if id in wanted]
            for key in [key for key, workspace in table.items() if not workspace.get("sessionIds")]:
                del table[key]
            state["workspaceIds"] = [key for key in state.get("workspaceIds", ()) if key in table]
            if state.get("defaultWorkspaceId") not in table:
                state.pop("defaultWorkspaceId", None)
            found[self._registry.path.name] = as_node_writes(registry, indent=2) + b"\n"
        if tasks := {key: task for key, task in self.tasks.items() if owner_of(task) in wanted}:
            schedule = {**self._schedule.value, "tables": {"tasks": tasks}}
            found[self._schedule.path.name] = as_node_writes(schedule, indent=2) + b"\n"
        return found

    def drop(self, ids: Iterable[str]) -> None:
        gone = set(ids)
        for name, present in self.lists.items():
            self._set_list(name, [id for id in present if id not in gone])
        self._set_tasks({key: task for key, task in self.tasks.items() if owner_of(task) not in gone})

    def put(self, returning: Sequence[Marks], absent: Sequence[Marks] = ()) -> None:
        """Give sessions their marks back, keeping whatever the user has added since."""
        wanted: dict[str, set[str]] = defaultdict(set)
        moving = {marks.session for marks in returning if marks.moves}
        if moving:
            for name, present in self.lists.items():
                self._set_list(name, [id for id in present if id not in moving or not name.startswith(WORKSPACE)])
        housed = {id for name, ids in self.lists.items() if name.startswith(WORKSPACE) for id in ids}
        for marks in returning:
            for name in marks.lists:
                # One id in two workspaces would stop DSH's registry.
                if name in self.lists and not (name.startswith(WORKSPACE) and marks.session in housed):
                    wanted[name].add(marks.session)
        unarchived = {marks.session for marks in returning if marks.unarchive}
        self._set_list(ARCHIVED, [id for id in self.lists[ARCHIVED] if id not in unarchived])
        unpinned = {marks.session for marks in returning if marks.unpin}
        self._set_list(PINNED, [id for id in self.lists[PINNED] if id not in unpinned])
        wanted[PINNED] -= set(self.lists[ARCHIVED])
        for name, ids in wanted.items():
            kept = ids.union(self.lists[name])
            self._set_list(name, [id for id in _merged(self.lists[name], name, [*absent, *returning]) if id in kept])
        tasks = list(self.tasks.items())
        for task in sorted((task for marks in returning for task in marks.tasks), key=lambda task: task.index):
            if task.key not in self.tasks and self._can_hold(task):
                tasks.insert(task.index, (task.key, task.value))
        self._set_tasks(dict(tasks))

    def start_registry(self) -> None:
        """Since it is not `initialized`, DSH adds the sessions that it finds, and keeps what is there."""
        if not os.path.lexists(self._registry.path):
            state = {"initialized": False, "workspaceIds": [], **{key: [] for key in _GLOBAL_LISTS.values()}}
            unit = {"name": "workspace", "version": _VERSIONS["workspace.json"][-1]}
            self._registry.value = {"unit": unit, "global": state, "tables": {"workspaces": {}}}
            self._registry.edited = True

    def add_workspace(self, path: str) -> None:
        """Without a registry there is no need: DSH builds one from the sessions."""
        if WORKSPACE + path not in self.lists and (document := self._registry.value):
            import uuid

            id, now = str(uuid.uuid4()), datetime.now(UTC).isoformat("T", "milliseconds").replace("+00:00", "Z")
            record = {
                "path": path,
                "title": Path(path).name or path,
                "sessionIds": [],
                "createdAt": now,
                "updatedAt": now,
            }
            document.setdefault("tables", {}).setdefault("workspaces", {})[id] = record
            document["global"]["workspaceIds"].insert(0, id)
            self._registry.edited = True

    def _workspace_id(self, path: str) -> str | None:
        records = self._registry.section("tables", "workspaces")
        return next((id for id, record in records.items() if record.get("path") == path), None)

    def workspace(self, path: str) -> Workspace | None:
        """None for the default workspace too, which DSH would never make again."""
        records = self._registry.section("tables", "workspaces")
        shown = self._registry.ids(self._registry.section("global"), "workspaceIds")
        if (id := self._workspace_id(path)) is None or id not in shown or path == self.default_workspace:
            return None
        next_shown, next_stored = (dict(pairwise(ids)).get(id) for ids in (shown, records))
        return Workspace(id, records[id] | {"sessionIds": []}, shown.index(id), next_shown, next_stored)

    def drop_workspace(self, workspace: Workspace) -> None:
        del self._registry.value["tables"]["workspaces"][workspace.id]
        self._registry.value["global"]["workspaceIds"].remove(workspace.id)
        self._registry.edited = True

    def put_workspace(self, workspace: Workspace) -> None:
        """Unless its folder has an entry again."""
        if self._workspace_id(workspace.record["path"]) is None and (document := self._registry.value):
            tables, shown = document.setdefault("tables", {}), document["global"]["workspaceIds"]
            records = tables.get("workspaces", {}) | {workspace.id: workspace.record}
            stored = list(records)[:-1]
            for ids, following in ((shown, workspace.next_shown), (stored, workspace.next_stored)):
                ids.insert(ids.index(following) if following in ids else len(ids), workspace.id)
            tables["workspaces"] = {id: records[id] for id in stored}
            self._registry.edited = True

    def _set_list(self, name: str, ids: list[str]) -> None:
        if ids != self.lists[name] and self._registry.value:
            owner, key = self._owners[name]
            owner[key] = self.lists[name] = ids
            self._registry.edited = True

    def _set_tasks(self, tasks: dict[str, dict[str, Any]]) -> None:
        if tasks.keys() != self.tasks.keys():
            document = self._schedule.value
            if not document:
                version = 2 if any("target" in task for task in tasks.values()) else 1
                document |= {"unit": {"name": "schedule", "version": version}, "global": None}
            document.setdefault("tables", {})["tasks"] = self.tasks = tasks
            self._schedule.edited = True


def _merged(present: list[str], name: str, absent: Sequence[Marks]) -> list[str]:
    """The list `name` with the absent sessions back in their places."""
    order, listed = list(present), set(present)
    places = {marks.session: marks.lists[name] for marks in absent if name in marks.lists}
    # From the right, so that a run of absent neighbours finds its anchor already in place.
    for id, place in sorted(places.items(), key=lambda entry: -entry[1].index):
        chain = [id]
        while (anchor := places[chain[-1]].next) in places and anchor not in listed and anchor not in chain:
            chain.append(anchor)
        for member in reversed(chain):
            if member not in listed:
                order.insert(_index_for(places.get(member, place), order, listed), member)
                listed.add(member)
    return order


def _index_for(place: Position, order: list[str], listed: set[str]) -> int:
    if place.next is None:
        return len(order)
    if place.next in listed:
        return order.index(place.next)
    if place.previous in listed:
        return order.index(place.previous) + 1
    return place.index
