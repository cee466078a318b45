"""`scratch status`, `enable` and `disable`. The plugin does the fencing."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import Literal

from msgspec import Struct

from dshkeep.dsh.home import absolute
from dshkeep.dsh.stores import WORKSPACE, Stores
from dshkeep.engine import scratch
from dshkeep.engine.disk import measure
from dshkeep.engine.edits.place_files import PlaceFiles, Placement
from dshkeep.engine.hosts import features
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import DATA, Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.workspaces import workspace_key
from dshkeep.operations.scratch.default import judge

_MARKER_TEXT = f"dshkeep: each DSH session in this folder writes only in {scratch.PARENT}/<session id>.\n"


class Folder(Struct):
    id: str
    title: str | None
    path: str
    bytes: int
    files: int
    gone: bool


class Fencing(Struct):
    id: str
    state: Literal["off", "fenced", "full-access", "earlier-work", "linked", "no-seam"]
    folder: str | None
    earlier: list[str]
    title: str | None = None


class Isolation(Struct):
    workspace: str
    isolated: bool
    by_default: bool
    enforced: bool | None
    """Whether every running DSH fences. None if none is running."""
    folders: list[Folder]
    sessions: list[Fencing]


def find_workspace(typed: str) -> Path:
    """From inside a scratch folder, the workspace that it belongs to."""
    path = Path(os.path.realpath(absolute(typed.strip())))
    if not typed.strip() or not path.is_dir():
        raise Problem("no-folder", path=typed)
    return Path(*path.parts[: path.parts.index(scratch.PARENT)]) if scratch.PARENT in path.parts else path


def _is_default(store: Store, workspace: Path) -> bool:
    default = Stores(store.home.storages).default_workspace
    return default is not None and workspace_key(default) == workspace_key(str(workspace))


def _needs_no_marker(store: Store, workspace: Path) -> bool:
    return _is_default(store, workspace) and not judge(store.home, str(workspace)).held_files


def fences(store: Store) -> list[Fencing]:
    """Of every open session."""
    hosts = [each for each in store.hosts.connected if "scratch" in each.hello.components]
    hosts = [each for each in hosts if each.hello.internals.get("agents.list", True)]
    states = [state for host in hosts for state in host.ask("fences", list[Fencing])]
    for state in states:
        state.title = session.title if (session := store.catalog.by_id.get(state.id)) else None
    return states


def isolation(store: Store, workspace: Path) -> Isolation:
    key, present = workspace_key(str(workspace)), store.catalog.by_id
    by_default = _needs_no_marker(store, workspace) and not scratch.default_off_path(store.home).exists()
    folders = [
        Folder(id, present[id].title if id in present else None, each.folder, *measure(each.path), id not in present)
        for id, each in scratch.scratches(store.home).items()
        if each.is_there and workspace_key(each.workspace) == key
    ]
    hosts = {
        each.hello.pid: "scratch" in each.hello.components and not features.lacking("scratch", each.hello.internals)
        for each in store.hosts.connected
    }
    hosts = dict.fromkeys(store.hosts.unmanaged_pids(), False) | hosts
    isolated = by_default or os.path.lexists(workspace / scratch.MARKER)

    def is_here(state: Fencing) -> bool:
        if state.folder:
            return workspace_key(str(Path(state.folder).parents[1])) == key
        session = present.get(state.id)
        return bool(isolated and session and session.cwd and workspace_key(session.cwd) == key)

    return Isolation(
        workspace=str(workspace),
        isolated=isolated,
        by_default=by_default,
        enforced=all(hosts.values()) if hosts else None,
        folders=folders,
        sessions=list(filter(is_here, fences(store))),
    )


def all_workspaces(store: Store) -> list[Isolation]:
    paths = [name.removeprefix(WORKSPACE) for name in Stores(store.home.storages).lists if name.startswith(WORKSPACE)]
    return [isolation(store, Path(path)) for path in paths if os.path.isdir(path)]


class Isolate(Request, frozen=True, tag="isolate"):
    workspace: str
    on: bool

    def plan(self, store: Store) -> Plan:
        workspace = find_workspace(self.workspace)
        home, marker, off = store.home, workspace / scratch.MARKER, scratch.default_off_path(store.home)
        if self.on:
            store.hosts.require("scratch")
            # A marker would also isolate the sessions from before the install.
            put = [] if _needs_no_marker(store, workspace) else [marker]
            take = [off] if _is_default(store, workspace) else []
        else:
            put, take = [off] if _is_default(store, workspace) else [], [marker]
        digest = hashlib.sha256(_MARKER_TEXT.encode()).hexdigest()
        files = [Placement(home.portable(path), digest, text=_MARKER_TEXT) for path in put if not os.path.lexists(path)]
        parts = tuple(Part("marker", home.portable(path), *measure(path)) for path in take if os.path.lexists(path))
        subject = Subject(workspace.name, str(workspace), DATA, workspace=str(workspace))
        item = Item(Kind.PLACED, subject, parts, edit=PlaceFiles(files, []).stored())
        return Plan("isolate" if self.on else "unisolate", take=[Family([item])] if files or parts else [])
