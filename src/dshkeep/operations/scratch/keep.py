"""`scratch keep`: a session's new and changed files, and copying them into the project."""

from __future__ import annotations

import difflib
import filecmp
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from dshkeep.engine import scratch
from dshkeep.engine.disk import measure
from dshkeep.engine.edits.place_files import PlaceFiles, Placement, digest_of
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.common.filters import workspace_key
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.common.request import Request

# A session must not reach git's hooks or the fence itself by way of `keep`.
_GUARDED = {".git", scratch.MARKER, scratch.PARENT}
_LARGEST_DIFFED = 256 << 10
_MOST_DIFF_LINES = 200
_MOST_DIFFS = 200


class ScratchFile(Struct):
    """A `blocked` one cannot be copied safely."""

    path: str
    state: Literal["new", "changed", "blocked"]
    bytes: int
    diff: list[str] = field(default_factory=list)


def scratch_of(store: Store, typed: str) -> scratch.Scratch | None:
    records = scratch.scratches(store.home)
    id = Ids(records.keys() | store.catalog.by_id.keys()).resolve(typed) if typed not in records else typed
    if session := store.catalog.by_id.get(id):
        id = store.catalog.root(session).id
    return record if (record := records.get(id)) and record.is_there else None


def only_session_in(store: Store, workspace: Path) -> str:
    """The session whose folder we are in, or else the only one here that has anything to keep."""
    key = workspace_key(str(workspace))
    here = [
        each
        for each in scratch.scratches(store.home).values()
        if each.is_there and workspace_key(each.workspace) == key
    ]
    inside = [each for each in here if Path.cwd().is_relative_to(os.path.realpath(each.folder))]
    candidates = [each.session for each in inside or [each for each in here if any(_differing(each))]]
    if len(candidates) != 1:
        raise Problem("which-scratch" if candidates else "nothing-to-keep", candidates=candidates)
    return candidates[0]


def _differing(record: scratch.Scratch) -> Iterator[ScratchFile]:
    return _compared(record.path, Path(record.workspace))


def _compared(root: Path, workspace: Path) -> Iterator[ScratchFile]:
    project = Path(os.path.realpath(workspace))
    for folder, subfolders, names in os.walk(root):
        subfolders.sort()
        for source in (Path(folder, name) for name in sorted(names)):
            relative = source.relative_to(root)
            target = project / relative
            is_plain = source.is_file() and not source.is_symlink()
            reachable = Path(os.path.realpath(target)) == target and not any(each.is_file() for each in target.parents)
            if not (is_plain and reachable) or target.is_dir() or _GUARDED & {part.lower() for part in relative.parts}:
                yield ScratchFile(relative.as_posix(), "blocked", source.lstat().st_size)
            elif not target.exists() or not filecmp.cmp(source, target, shallow=False):
                yield ScratchFile(relative.as_posix(), "changed" if target.exists() else "new", source.stat().st_size)


def changed_files(store: Store, typed: str, paths: Sequence[str] = ()) -> list[ScratchFile]:
    if (record := scratch_of(store, typed)) is None:
        return []
    files = _chosen(record, paths)
    for file in islice((file for file in files if file.state != "blocked"), _MOST_DIFFS):
        old, new = _lines(Path(record.workspace, file.path)), _lines(record.path / file.path)
        if old is not None and new is not None:
            file.diff = list(islice(difflib.unified_diff(old, new, lineterm=""), 2, _MOST_DIFF_LINES))
    return files


def _lines(path: Path) -> list[str] | None:
    """None for a file that is too large to show, or is not text."""
    if not path.exists():
        return []
    if path.stat().st_size > _LARGEST_DIFFED or b"\0" in (content := path.read_bytes()):
        return None
    return content.decode(errors="replace").splitlines()


def never_kept(store: Store, record: scratch.Scratch) -> list[str]:
    return unkept_in(store, record.session, record.path, Path(record.workspace)) if record.is_there else []


def unkept_in(store: Store, session: str, folder: Path, workspace: Path) -> list[str]:
    """Files of a scratch folder, wherever it lies, that are in the project neither now, nor by an earlier `keep`."""
    items = (item for item in store.trash.items([]) if item.kind is Kind.PLACED and item.subject.id == session)
    copies = (file for item in items for file in PlaceFiles.of(item).files)
    kept = {_name_in_scratch(file.source): file.sha256 for file in copies if file.source}
    names = (file.path for file in _compared(folder, workspace))
    return [name for name in names if name not in kept or kept[name] != digest_of(folder / name)]


def _name_in_scratch(source: str) -> str:
    """It stays the same when the project moves."""
    return Path(source).as_posix().rpartition(f"/{scratch.PARENT}/")[2].partition("/")[2]


class Keep(Request, frozen=True, tag="keep"):
    session: str
    paths: tuple[str, ...] = ()
    overwrite: bool | tuple[str, ...] = False
    """Any file of the project, or only these."""

    def plan(self, store: Store) -> Plan:
        if (record := scratch_of(store, self.session)) is None:
            raise Problem("nothing-to-keep")
        files = _chosen(record, self.paths)
        changed = [file.path for file in files if file.state == "changed"]
        allowed = set(changed if self.overwrite is True else self.overwrite or ())
        refused = {path: "keep-would-overwrite" for path in changed if path not in allowed}
        refused |= {file.path: "keep-blocked" for file in files if file.state == "blocked"}
        skipped = [Problem(code, path=path) for path, code in refused.items()]
        placements, originals, folders = [], [], set[Path]()
        for file in (file for file in files if file.path not in refused):
            source, target = record.path / file.path, Path(record.workspace, file.path)
            placements.append(Placement(store.home.portable(target), digest_of(source) or "", str(source)))
            folders.update(folder for folder in target.parents if not folder.exists())
            if file.state == "changed":
                originals.append(Part("original", store.home.portable(target), *measure(target)))
        session = store.catalog.by_id.get(record.session)
        subject = Subject(record.session, session.title if session else None, workspace=record.workspace)
        edit = PlaceFiles(placements, sorted(map(str, folders))).stored()
        take = [Family([Item(Kind.PLACED, subject, tuple(originals), edit=edit)])] if placements else []
        return Plan("keep", take=take, skipped=skipped)


def _chosen(record: scratch.Scratch, paths: Sequence[str]) -> list[ScratchFile]:
    files = list(_differing(record))
    return list({file.path: file for typed in paths for file in _named(record, files, typed)}.values()) or files


def _named(record: scratch.Scratch, files: list[ScratchFile], typed: str) -> list[ScratchFile]:
    """A file, or all in a folder. What was typed is only compared with what was found."""
    name = Path(os.path.normpath(typed.strip()))
    name = name.relative_to(record.folder) if name.is_relative_to(record.folder) else name
    if not (found := [file for file in files if Path(file.path).is_relative_to(name)]):
        raise Problem("unknown-file", text=typed)
    return found
