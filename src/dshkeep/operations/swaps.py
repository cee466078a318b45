"""Trash items that swap files for remade ones: what `doctor --fix` and `mv` both plan."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from dshkeep.dsh.home import log_name, session_folder
from dshkeep.dsh.log import Json
from dshkeep.engine.disk import measure
from dshkeep.engine.edits.repair import Repair
from dshkeep.engine.plan import Family
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject


def proper_path(store: Store, header: Json, compressed: bool) -> Path:
    """The only place where DSH accepts a log with this header."""
    folder = session_folder(store.home.sessions, header.get("cwd"), header["id"])
    return folder / log_name(header["version"], compressed)


def swap(store: Store, kind: str, subject: Subject, originals: Iterable[Path], repair: Repair) -> Family:
    home = store.home
    parts = [Part("original", home.portable(path), *measure(path)) for path in sorted(set(originals))]
    logs = [recipe for recipe in repair.files if recipe.header]
    cache = home.caches / f"{subject.id}.json"
    if logs and cache.parent == home.caches and cache.is_file():
        parts.append(Part("cache", home.portable(cache), cache.stat().st_size))
    folders = {home.locate(recipe.path).parent for recipe in logs}
    repair.new_folders = sorted(home.portable(folder) for folder in folders if not os.path.lexists(folder))
    receipt = Part("rows", home.portable(home.state / "receipt"), 0, files=0)
    return Family([Item(kind, subject, (receipt, *parts), edit=msgspec.to_builtins(repair))])
