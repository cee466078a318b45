"""What `doctor --fix` and `mv` share: inspecting logs, and trash items that swap files for remade ones."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from pathlib import Path

import msgspec

from dshkeep.dsh.home import log_name, session_folder
from dshkeep.dsh.inspection import Inspected, inspect
from dshkeep.dsh.log import Json
from dshkeep.engine.disk import measure
from dshkeep.engine.edits.repair import Repair
from dshkeep.engine.plan import Family
from dshkeep.engine.readings import Readings
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject

_inspections = Readings(inspect, Inspected, lasts=lambda log: not log.fault)


def inspect_all(store: Store, logs: Iterable[str]) -> dict[str, Inspected]:
    return {path: copy(log) for path, log in _inspections.of({path: path for path in logs}, store.progress).items()}


def proper_path(store: Store, header: Json, compressed: bool, now_in: Path | None = None) -> Path:
    """The only place where DSH accepts a log with this header. Spelled as `now_in`, if that is the same folder."""
    folder = session_folder(store.home.sessions, header.get("cwd"), header["id"])
    with suppress(OSError):
        folder = now_in if now_in and now_in != folder and now_in.samefile(folder) else folder
    return folder / log_name(header["version"], compressed)


def swap(store: Store, kind: str, subject: Subject, originals: Iterable[Path], repair: Repair) -> Family:
    home = store.home
    parts = [Part("original", home.portable(path), *measure(path)) for path in sorted(set(originals))]
    logs = [recipe for recipe in repair.files if recipe.header]
    if logs and (cache := home.cache_of(subject.id)) and cache.is_file():
        parts.append(Part("cache", home.portable(cache), cache.stat().st_size))
    folders = {home.locate(recipe.path).parent for recipe in logs}
    repair.new_folders = sorted(home.portable(folder) for folder in folders if not os.path.lexists(folder))
    receipt = Part("rows", home.portable(home.state / "receipt"), 0, files=0)
    return Family([Item(kind, subject, (receipt, *parts), edit=msgspec.to_builtins(repair))])
