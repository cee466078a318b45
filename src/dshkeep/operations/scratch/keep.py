"""`scratch keep`: a session's new and changed files, and copying them into the project."""

from __future__ import annotations

import filecmp
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Literal

from msgspec import UNSET, Struct, UnsetType, field, structs

from dshkeep.engine import scratch
from dshkeep.engine.disk import measure
from dshkeep.engine.edits.place_files import PlaceFiles, Placement, digest_of
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.workspaces import workspace_key
from dshkeep.operations.scratch.diffs import Unshown, diff_of, why_unshown
from dshkeep.operations.scratch.ignored import ignored_among

# A session must not reach git's hooks or the fence itself by way of `keep`.
_GUARDED = {".git", scratch.MARKER, scratch.PARENT}
# A listing comes with the diffs of this many files of up to this size. The others are asked for one by one.
_LISTED_DIFFS, _LISTED_BYTES = 20, 64 << 10
_MOST_NAMED = 10


class ScratchFile(Struct):
    """A `blocked` one cannot be copied safely."""

    path: str
    state: Literal["new", "changed", "blocked"]
    bytes: int
    diff: list[str] = field(default_factory=list)
    """Whole, if it is here at all."""


class ListedFile(ScratchFile):
    unshown: Unshown | None = None
    """Why there can be no diff."""
    ignored: bool = False
    """By git."""
    fingerprint: str = ""
    """The hashes of the session's file and of the project's, with a colon between."""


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
            is_plain = is_plain and all(os.access(each, os.R_OK) for each in (source, target) if os.path.exists(each))
            reachable = Path(os.path.realpath(target)) == target and not any(each.is_file() for each in target.parents)
            if not (is_plain and reachable) or target.is_dir() or _GUARDED & {part.lower() for part in relative.parts}:
                yield ScratchFile(relative.as_posix(), "blocked", source.lstat().st_size)
            elif not target.exists() or not filecmp.cmp(source, target, shallow=False):
                yield ScratchFile(relative.as_posix(), "changed" if target.exists() else "new", source.stat().st_size)


def changed_files(store: Store, typed: str, paths: Sequence[str] = ()) -> list[ListedFile]:
    """What a `Keep` of these paths is about, each with its whole diff."""
    if (record := scratch_of(store, typed)) is None:
        return []
    files = _examined(record, _chosen(_listed(record), record, paths))
    _add_diffs(record, files)
    return files


def all_files(store: Store, typed: str) -> list[ListedFile]:
    """To choose from: the ignored ones too, but only the first few diffs."""
    if (record := scratch_of(store, typed)) is None:
        return []
    files = _examined(record, _listed(record))
    small = (file for file in files if not file.ignored and file.bytes <= _LISTED_BYTES)
    _add_diffs(record, islice(small, _LISTED_DIFFS))
    return files


def whole_diffs(store: Store, typed: str, seen: dict[str, str] | None) -> list[ScratchFile]:
    """Of all files, or of those in `seen`, which must still have the fingerprints that they were listed with."""
    files, now = [], {}
    if record := scratch_of(store, typed):
        files = [file for file in _differing(record) if seen is None or file.path in seen]
        _add_diffs(record, files)
        now = {file.path: _fingerprint(record, file) for file in files}  # Last, to notice a write during the diff.
    if changed := [path for path, fingerprint in (seen or {}).items() if now.get(path) != fingerprint]:
        raise _changed(changed)
    return files


def _listed(record: scratch.Scratch) -> list[ListedFile]:
    files = list(_differing(record))
    ignored = ignored_among([file.path for file in files], Path(record.workspace), record.path)
    return [ListedFile(file.path, file.state, file.bytes, ignored=file.path in ignored) for file in files]


def _examined(record: scratch.Scratch, files: list[ListedFile]) -> list[ListedFile]:
    for file in (file for file in files if file.state != "blocked"):
        file.fingerprint, file.unshown = _fingerprint(record, file), why_unshown(*_sides(record, file))
    return files


def _sides(record: scratch.Scratch, file: ScratchFile) -> tuple[Path, Path]:
    return Path(record.workspace, file.path), record.path / file.path


def _fingerprint(record: scratch.Scratch, file: ScratchFile) -> str:
    return ":".join(digest_of(side) or "" for side in reversed(_sides(record, file)))


def _add_diffs(record: scratch.Scratch, files: Iterable[ScratchFile]) -> None:
    for file in (file for file in files if file.state != "blocked"):
        file.diff = diff_of(*_sides(record, file))


def _changed(paths: list[str]) -> Problem:
    return Problem("keep-changed", count=len(paths), files=_first_few(paths), lasting=True)


def _first_few(names: list[str]) -> list[str]:
    return [*names[:_MOST_NAMED], "…"] if len(names) > _MOST_NAMED else names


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
    seen: dict[str, str] | UnsetType = UNSET
    """By path, the fingerprints of the files as they were shown. Any difference refuses the plan."""

    def as_shown(self, files: Sequence[ListedFile]) -> Keep:
        return structs.replace(self, seen={file.path: file.fingerprint for file in files})

    def plan(self, store: Store) -> Plan:
        if (record := scratch_of(store, self.session)) is None:
            raise Problem("nothing-to-keep")
        listed = _listed(record)
        if gone := sorted(set(self.seen or ()) - {file.path for file in listed}):
            raise _changed(gone)
        files = _examined(record, _chosen(listed, record, self.paths))
        if self.seen is not UNSET and (new := [f.path for f in files if self.seen.get(f.path) != f.fingerprint]):
            raise _changed(new)
        changed = [file.path for file in files if file.state == "changed"]
        allowed = set(changed if self.overwrite is True else self.overwrite or ())
        refused = {path: "keep-would-overwrite" for path in changed if path not in allowed}
        refused |= {file.path: "keep-blocked" for file in files if file.state == "blocked"}
        skipped = [Problem(code, path=path) for path, code in refused.items()]
        placements, originals, folders = [], [], set[Path]()
        for file in (file for file in files if file.path not in refused):
            source, target = record.path / file.path, Path(record.workspace, file.path)
            placements.append(Placement(store.home.portable(target), file.fingerprint.partition(":")[0], str(source)))
            folders.update(folder for folder in target.parents if not folder.exists())
            if file.state == "changed":
                originals.append(Part("original", store.home.portable(target), *measure(target)))
        session = store.catalog.by_id.get(record.session)
        subject = Subject(record.session, session.title if session else None, workspace=record.workspace)
        edit = PlaceFiles(placements, sorted(map(str, folders))).stored()
        take = [Family([Item(Kind.PLACED, subject, tuple(originals), edit=edit)])] if placements else []
        return Plan("keep", take=take, skipped=skipped, remarks=self._left_out(record, listed, files))

    def _left_out(self, record: scratch.Scratch, listed: list[ListedFile], chosen: list[ListedFile]) -> list[Problem]:
        within = {file.path for group in _named(listed, record, self.paths) for file in group}
        left = within - {file.path for file in chosen}
        names = _first_few(sorted({"".join(path.partition("/")[:2]) for path in left}))
        return [Problem("keep-ignored", count=len(left), files=names)] if left else []


def _chosen(files: list[ListedFile], record: scratch.Scratch, paths: Sequence[str]) -> list[ListedFile]:
    """A file that git ignores must be named, by itself or by a folder that holds no other kind."""
    if not paths:
        return [file for file in files if not file.ignored]
    groups = ([file for file in group if not file.ignored] or group for group in _named(files, record, paths))
    return list({file.path: file for group in groups for file in group}.values())


def _named(files: list[ListedFile], record: scratch.Scratch, paths: Sequence[str]) -> Iterator[list[ListedFile]]:
    """For each path, that file or all in that folder. What was typed is only compared with what was found."""
    if not paths:
        yield files
    within = defaultdict(list)
    for file in files:
        for place in (file.path, *map(str, PurePosixPath(file.path).parents)):
            within[place].append(file)
    for typed in paths:
        name = Path(os.path.normpath(typed if typed in within else typed.strip()))
        name = name.relative_to(record.folder) if name.is_relative_to(record.folder) else name
        if name.as_posix() not in within:
            raise Problem("unknown-file", text=typed)
        yield within[name.as_posix()]
