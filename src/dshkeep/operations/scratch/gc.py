"""`scratch gc`: empty folders go, and those of sessions that are long gone go to the trash."""

from __future__ import annotations

import os
import time
from pathlib import Path

from msgspec import structs

from dshkeep import jsonio
from dshkeep.dsh.profile.configuration import SESSIONS
from dshkeep.engine import scratch
from dshkeep.engine.disk import measure
from dshkeep.engine.edits.empty_folder import EmptyFolder
from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.workspaces import workspace_key
from dshkeep.operations.scratch.isolation import find_workspace
from dshkeep.operations.scratch.keep import never_kept


def scratch_parts(store: Store, record: scratch.Scratch) -> list[Part]:
    folder = [("scratch", record.path)] if record.is_there else []
    places = [*folder, ("record", scratch.record_path(store.home, record))]
    return [Part(role, store.home.portable(path), *measure(path)) for role, path in places]


def unkept_remarks(store: Store, record: scratch.Scratch, title: str | None) -> list[Problem]:
    names = never_kept(store, record)
    return (
        [Problem("scratch-unkept", id=record.session, title=title, count=len(names), files=names[:20])] if names else []
    )


def note_who_is_gone(store: Store) -> None:
    """Start, or stop, each folder's wait. Nothing else says when a session went missing."""
    if not scratch.scratches(store.home):
        return
    with store.locked():
        store.refresh()
        for id, record in scratch.scratches(store.home).items():
            is_gone = store.catalog.is_gone(id)
            if is_gone != (record.gone_since is not None):
                noted = structs.replace(record, gone_since=time.time_ns() // 1_000_000 if is_gone else None)
                store.disk.write(scratch.record_path(store.home, record), jsonio.encode(noted))
        store.disk.sync()


def _hours_gone(record: scratch.Scratch, now: float) -> float:
    return (now - record.gone_since / 1000) / 3600 if record.gone_since else 0


class ScratchGc(Request, frozen=True, tag="scratch-gc"):
    workspace: str

    def plan(self, store: Store) -> Plan:
        return plan_collection(store, store.settings or store.hosts.settings(), find_workspace(self.workspace))


def plan_collection(store: Store, settings: Settings, workspace: Path | None = None) -> Plan:
    now, catalog = time.time(), store.catalog
    if records := scratch.scratches(store.home):
        catalog.require_in_sight(SESSIONS)
    running = {catalog.root(catalog.by_id[id]).id for id in store.hosts.live()} | store.hosts.residents().keys()
    items, remarks = [], []
    for id, record in records.items():
        if (
            id in running
            or not record.is_there
            or (workspace and workspace_key(record.workspace) != workspace_key(str(workspace)))
        ):
            continue
        subject = Subject(id, workspace=record.workspace)
        if not os.listdir(record.folder):
            if now - record.path.stat().st_mtime >= settings.scratch_empty_minutes * 60:
                edit = EmptyFolder(record.folder, store.home.portable(scratch.record_path(store.home, record)))
                items.append(Item(Kind.VACANT, subject, edit=edit.stored()))
        elif catalog.is_gone(id) and _hours_gone(record, now) >= settings.scratch_gone_hours:
            items.append(Item(Kind.SCRATCH, subject, tuple(scratch_parts(store, record))))
            remarks += unkept_remarks(store, record, None)
    return Plan("scratch-gc", take=[Family([item]) for item in items], remarks=remarks)
