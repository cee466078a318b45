"""What `doctor --fix` and `mv` share: inspecting logs, and trash items that swap files for remade ones."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from itertools import chain, count
from pathlib import Path

from dshkeep.dsh.home import LOCK_NAME, log_format, log_name, session_folder
from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.repair.inspection import Inspected, inspect
from dshkeep.dsh.repair.recipe import Recipe
from dshkeep.engine.disk import TEMP_SUFFIX, first_clash, measure
from dshkeep.engine.edits.replace_files import ReplaceFiles
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family
from dshkeep.engine.readings import Readings
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import Problem

_inspections = Readings(inspect, Inspected, lasts=lambda log: not log.fault)


def inspect_all(store: Store, logs: Iterable[str]) -> dict[str, Inspected]:
    return {path: copy(log) for path, log in _inspections.of({path: path for path in logs}, store.progress).items()}


def proper_path(store: Store, header: Json, compressed: bool, now_in: Path | None = None) -> Path:
    """The only place where DSH accepts a log with this header. Spelled as `now_in`, if that is the same folder."""
    folder = session_folder(store.home.sessions, header.get("cwd"), header["id"])
    with suppress(OSError):
        folder = now_in if now_in and now_in != folder and now_in.samefile(folder) else folder
    return folder / log_name(header["version"], compressed)


def swap(store: Store, kind: Kind, subject: Subject, originals: Iterable[Path], repair: ReplaceFiles) -> Family:
    home = store.home
    originals = sorted(set(originals))
    parts = [Part("original", home.portable(path), *measure(path)) for path in originals]
    logs = [recipe for recipe in repair.files if recipe.header]
    if left_folders := [path for path in originals if path.is_dir()]:
        repair.files += _carried(store, left_folders, _folder_afterwards(store, subject, logs, left_folders))
    if logs and (cache := home.cache_of(subject.id)) and cache.is_file():
        parts.append(Part("cache", home.portable(cache), cache.stat().st_size))
    folders = {home.locate(recipe.path).parent for recipe in repair.files}
    # The innermost first, which is the order in which an undo can remove them.
    within = {each for folder in folders for each in (folder, *folder.parents) if home.sessions in each.parent.parents}
    repair.new_folders = sorted((home.portable(each) for each in within if not os.path.lexists(each)), reverse=True)
    receipt = Part("rows", home.portable(home.state / "receipt"), 0, files=0)
    return Family([Item(kind, subject, (receipt, *parts), edit=repair.stored())])


def _folder_afterwards(store: Store, subject: Subject, logs: list[Recipe], left: list[Path]) -> Path:
    remade = (store.home.locate(each.path).parent for each in logs if (each.header or {})["id"] == subject.id)
    staying = (Path(each.folder) for each in store.catalog.sessions if each.id == subject.id)
    return next((folder for folder in chain(remade, staying) if folder not in left), left[0])


def _carried(store: Store, folders: list[Path], target: Path) -> list[Recipe]:
    """Whatever else lies in a folder that a session leaves goes with the session, and not only to the trash."""
    recipes: dict[Path, Recipe] = {}
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            is_dshs = path.parent == folder and (path.name == LOCK_NAME or log_format(path.name) is not None)
            if path.is_symlink():
                raise Problem("folder-has-link", path=str(path))
            if is_dshs or not path.is_file() or path.name.endswith(TEMP_SUFFIX):
                continue
            names = chain([path.name], (f"{path.stem}-{number}{path.suffix}" for number in count(2)))
            places = (target / path.parent.relative_to(folder) / name for name in names)
            place = next(each for each in places if each not in recipes and first_clash(path, each) is None)
            if not place.exists():
                recipes[place] = Recipe(store.home.portable(place), store.home.portable(path))
    return list(recipes.values())
