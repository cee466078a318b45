"""Swapping a session's files for remade ones. The originals are the item's parts, after a receipt for the new files.

The new files are written and checked first, then the receipt, and only then does anything move.
"""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, field

from dshkeep import jsonio
from dshkeep.dsh.cache import is_newer
from dshkeep.dsh.home import EDITABLE_FORMATS, LOCK_NAME, log_format
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import Json, envelopes_backwards
from dshkeep.dsh.log.rules import FILLER
from dshkeep.dsh.repair.recipe import Recipe, remade_cache, remade_log
from dshkeep.dsh.session import read_session
from dshkeep.dsh.stores import WORKSPACE, Marks, Position, Workspace
from dshkeep.engine import scratch, store_edits
from dshkeep.engine.disk import TEMP_SUFFIX, read_blocks, staged_name
from dshkeep.engine.editing import stage_log, unloadable
from dshkeep.engine.edits.edit import Edit
from dshkeep.engine.kinds import Kind
from dshkeep.engine.steps.take import holding, move_out
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem

Where = TypeVar("Where", str, Path)
_ADDED_BY_VIEWING = ("session/end-seed", FILLER)


class Repointing(Struct):
    """A scratch folder's record. It is edited, not swapped: `scratch gc` rewrites it too, which would block an undo."""

    record: str
    old: str
    new: str


class ReplaceFiles(Edit, omit_defaults=True):
    files: list[Recipe] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    new_folders: list[str] = field(default_factory=list)
    joins: str | None = None
    """The path of the workspace that is to list the session."""
    marks: Marks | None = None
    """The session's marks before that."""
    vacates: Workspace | None = None
    """The workspace that the operation leaves empty, and removes."""
    opens: bool = False
    """Whether `joins` is a new workspace, which an undo then removes."""
    scratch: Repointing | None = None

    def require(self, store: Store, item: Item) -> None:
        if self.joins:
            store.hosts.require("move")

    def make(self, store: Store, items: Sequence[Item]) -> None:
        (item,), disk = items, store.disk
        if item.files or self.files:
            with held(store, item.subject.id):
                staged = self._stage(store, item)
                receipt = {path: fingerprint_of(file, file.stat().st_size) for path, file in staged.items()}
                disk.write(store.trash.notes(item), jsonio.encode(receipt) + b"\n")
                disk.sync()
                move_out(store, items)
                disk.sync()
                for path in _newest_first(store, staged):
                    if os.path.lexists(target := store.home.locate(path)):
                        raise Problem("stale-plan")
                    disk.publish(staged[path], target)
        self._repoint(store)

    def _stage(self, store: Store, item: Item) -> dict[str, Path]:
        home, disk, now = store.home, store.disk, time.time_ns() // 1_000_000
        staged = {path: disk.stage(home.locate(path), text.encode()) for path, text in self.texts.items()}
        newest: tuple[Json, int] | None = None
        for recipe in self.files:
            source, target, header = home.locate(recipe.source), home.locate(recipe.path), recipe.header
            content = remade_log(source, recipe, header, now) if header else read_blocks(source)
            with unloadable(item.subject):
                if header and header["version"] in EDITABLE_FORMATS:
                    staged[recipe.path], count = stage_log(disk, target, content, item.subject)
                    newest = (header, count - 1) if header["id"] == item.subject.id else newest
                else:
                    staged[recipe.path] = disk.stage(target, content)
        for part in item.parts:
            if part.role == "cache" and newest and not is_newer(home.locate(part.path)):
                with suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
                    cache = remade_cache((path := home.locate(part.path)).read_bytes(), *newest)
                    staged[part.path] = disk.stage(path, cache)
        return staged

    def _repoint(self, store: Store, *, back: bool = False) -> None:
        if change := self.scratch:
            old, new = (change.new, change.old) if back else (change.old, change.new)
            store.disk.remove(staged_name(record := store.home.locate(change.record)))
            scratch.repoint(store.disk, record, old, new)

    @classmethod
    def regroup(cls, store: Store, items: Sequence[Item], *, back: bool) -> None:
        edits = list(map(cls.of, items))
        moves = [(each.marks, each.joins) for each in edits if each.marks and each.joins]
        vacated = {each.vacates.record["path"]: each.vacates for each in edits if each.vacates}
        wishes = {}
        for before, joins in moves:
            old_home = {name: at for name, at in before.lists.items() if name.startswith(WORKSPACE)}
            # Each is appended, the highest index first, so this keeps the order that they had.
            last = Position(-min((at.index for at in old_home.values()), default=0), None, None)
            home = old_home if back else {WORKSPACE + joins: last}
            wishes[before.session] = Marks(before.session, home, moves=True)
        if not back:
            for path in sorted({joins for _, joins in moves}):
                store_edits.add_workspace(store, path)
        elif vacated:
            store_edits.put_workspaces(store, vacated.values())
        if wishes:
            store_edits.settle(store, wishes)
            if emptied := {each.joins for each in edits if each.joins and each.opens} if back else set(vacated):
                store_edits.drop_empty_workspaces(store, emptied)
            store.disk.sync()

    def obstacle(self, store: Store, item: Item) -> Problem | None:
        if _receipt(store, item) is None:
            return None
        # A DSH without the plugin would overwrite the workspace that is to come back.
        if self.vacates and store.hosts.any_unmanaged() and not store.journal.is_midway(item.key):
            return item.problem("quit-dsh-first")
        for part in item.files:
            slot, origin = store.trash.slot(item, part), store.home.locate(part.path)
            if part.role != "cache" and not os.path.lexists(slot) and not os.path.lexists(origin):
                return item.problem("trash-damaged", path=str(slot))
        placed = dict(_placed(store, item))
        for path, fingerprint in placed.items():
            if path.exists() and not _is_as_placed(path, fingerprint):
                return item.problem("used-since", path=str(path))
            # In the middle of an operation, a file that is missing is one that we have yet to place.
            if not path.exists() and not store.journal.is_midway(item.key):
                return item.problem("changed-again")
        for folder in map(store.home.locate, self.new_folders):
            # DSH has migrated an older log since, and gone on in the new one.
            for path in set(folder.glob("session*.jsonl*")) - placed.keys():
                if not path.name.endswith(TEMP_SUFFIX):
                    return item.problem("used-since", path=str(path))
        if (session := store.catalog.by_id.get(item.subject.id)) is None:
            return None
        if any(log_format(path.name) is not None for path in placed):
            # A later move has taken it elsewhere. With one id in two folders, DSH lists nothing.
            paths = [*placed, *(store.home.locate(part.path) for part in item.files)]
            if item.kind is Kind.MOVED and Path(session.folder) not in {*paths, *(path.parent for path in paths)}:
                return item.problem("changed-again")
        return store.hosts.edit_refusal(session)

    def withdraw(self, store: Store, item: Item) -> None:
        home, disk = store.home, store.disk
        for path in (*self.texts, *(each.path for each in self.files), *(part.path for part in item.files)):
            disk.remove(staged_name(home.locate(path)))
        with held(store, item.subject.id) if _receipt(store, item) is not None else ExitStack():
            for placed in _newest_first(store, dict(_placed(store, item)), reverse=True):
                disk.remove(placed)
            for folder in map(home.locate, self.new_folders):
                if folder.is_dir() and set(os.listdir(folder)) <= {LOCK_NAME}:
                    disk.remove(folder)
                    disk.remove_if_empty(folder.parent)
            trashed = {part.path: slot for part in item.files if os.path.lexists(slot := store.trash.slot(item, part))}
            for part in item.files:
                if part.role == "cache" and part.path in trashed:
                    disk.remove(home.locate(part.path))
            disk.sync()
            for path in _newest_first(store, trashed):
                with suppress(FileExistsError):  # It stays in the trash, and the user is told.
                    disk.move(trashed[path], home.locate(path))
        disk.sync()

    def revert(self, store: Store, item: Item) -> None:
        self._repoint(store, back=True)

    def fits_plan(self, store: Store, item: Item) -> bool:
        """Whether the session, back in its old place, has just the logs that the edit would remake."""
        session = store.catalog.by_id.get(item.subject.id)
        sources = {store.home.locate(recipe.source) for recipe in self.files if recipe.header}
        return session is not None and set(map(Path, session.log_paths())) == sources

    def place_the_rest(self, store: Store, item: Item) -> None:
        """Finish a swap that was interrupted after its first new file was in place."""
        for path in map(store.home.locate, _newest_first(store, _receipt(store, item) or {})):
            if os.path.lexists(staged := staged_name(path)) and not os.path.lexists(path):
                store.disk.publish(staged, path)
            store.disk.remove(staged)
        self._repoint(store)


read_receipt = jsonio.Reader(dict[str, tuple[int, str]])
"""By path, the size and hash of each new file."""


def _receipt(store: Store, item: Item) -> dict[str, tuple[int, str]] | None:
    with suppress(FileNotFoundError):
        return read_receipt(store.trash.notes(item).read_bytes())
    return None


def fingerprint_of(path: Path, most: int) -> tuple[int, str]:
    digest, size = hashlib.sha256(), 0
    for block in read_blocks(path):
        digest.update(part := block[: most - size])
        if (size := size + len(part)) == most:
            break
    return size, digest.hexdigest()


@contextmanager
def held(store: Store, id: str) -> Iterator[None]:
    """Unload and lock the session. The catalog need not be fresh: no other item of the operation touches it."""
    known = store.catalog.folders_of(id) if id in store.catalog.by_id else []
    sessions = [each for each in known if os.path.isdir(each.folder)]
    with ExitStack() as stack:
        if sessions:
            stack.enter_context(store.hosts.unloaded(sessions[0]))
            stack.enter_context(holding(read_session(each.folder, str(store.home.caches)) for each in sessions))
            store.suspect(*sessions)
        yield
        store.disk.sync()


def _newest_first(store: Store, paths: Iterable[Where], *, reverse: bool = False) -> Iterator[Where]:
    """DSH must never find an older generation of a log alone, not even after a power cut."""
    versions = {path: log_format(os.path.basename(path)) for path in paths}
    are_several = len(set(versions.values()) - {None}) > 1
    for path in sorted(versions, key=lambda path: -(versions[path] or 0), reverse=reverse):
        yield path
        if are_several:
            store.disk.sync()


def _placed(store: Store, item: Item) -> Iterator[tuple[Path, tuple[int, str]]]:
    """The new files and their fingerprints, except the cache and those whose originals are back already."""
    at_home = {part.path for part in item.parts if not os.path.lexists(store.trash.slot(item, part))}
    caches = {part.path for part in item.parts if part.role == "cache"}
    for path, fingerprint in (_receipt(store, item) or {}).items():
        if path not in at_home and path not in caches:
            yield store.home.locate(path), fingerprint


def _is_as_placed(path: Path, fingerprint: tuple[int, str]) -> bool:
    size, now = fingerprint[0], path.stat().st_size
    if fingerprint_of(path, size) != fingerprint:
        return False
    if log_format(path.name) is None:
        return now == size
    with suppress(ValueError), FileIO(path) as log:
        later = frames.chunks(log, frames.Span(size, now, True)) if now > size else ()
        return all(row.type.startswith(_ADDED_BY_VIEWING) for chunk in later for row in envelopes_backwards(chunk))
    return False


def has_arrived(store: Store, item: Item) -> bool:
    """Whether DSH can find a new log of the session."""
    return any(log_format(path.name) is not None and path.exists() for path, _ in _placed(store, item))


def may_be_used(store: Store, item: Item) -> bool:
    """Whether DSH may have written to the new files since. A quick look, by their sizes alone."""
    return any(not path.exists() or path.stat().st_size != size for path, (size, _) in _placed(store, item))
