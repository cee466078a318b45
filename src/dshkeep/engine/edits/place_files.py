"""Putting files in place. Those that they displace are the item's parts, and so go to the trash first."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, structs

from dshkeep.engine.access import cannot_place
from dshkeep.engine.disk import read_blocks, staged_name
from dshkeep.engine.edits.edit import Division, Edit
from dshkeep.engine.scratch import is_unseen
from dshkeep.engine.steps.take import move_out
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem


class Placement(Struct, omit_defaults=True):
    """A copy of `source`, or without one, `text`, at `path` (see `Home.portable`)."""

    path: str
    sha256: str
    source: str | None = None
    text: str = ""


class PlaceFiles(Edit):
    changes_log = False
    files: list[Placement]
    new_folders: list[str]

    def require(self, store: Store, item: Item) -> None:
        if not os.path.isdir(project := item.subject.workspace or ""):
            raise Problem("project-out-of-reach", path=project)
        for file in self.files:
            if problem := cannot_place(store.home.locate(file.path)):
                raise problem

    def make(self, store: Store, items: Sequence[Item]) -> None:
        move_out(store, items)
        store.disk.sync()
        originals = _originals(store, items[0])
        for file in self.files:
            target, source = store.home.locate(file.path), Path(file.source) if file.source else None
            store.disk.make_folder(target.parent, 0o777)
            content = read_blocks(source) if source else file.text.encode()
            staged = store.disk.stage(target, content, mode=_mode(originals.get(file.path), source))
            if os.path.lexists(target) or digest_of(staged) != file.sha256:
                raise Problem("stale-plan")
            store.disk.publish(staged, target)

    def obstacle(self, store: Store, item: Item) -> Problem | None:
        project, has_replaced = Path(item.subject.workspace or ""), any(part.role == "original" for part in item.parts)
        # An empty project is an unmounted one, since it should hold our copies, unless we were cut short midway.
        if not project.is_dir() or (has_replaced and is_unseen(project) and not store.journal.is_midway(item.key)):
            return Problem("project-out-of-reach", path=str(project))
        held = self._held(store, item)
        return next(iter(held.values())) if held and len(held) == len(self.files) else None

    def divide(self, store: Store, item: Item) -> Division:
        if not (held := self._held(store, item)):
            return Division(item, [], [])

        def share(*, is_held: bool) -> Item:
            edit = item.edit or {}  # As stored, so that unknown keys survive.
            files = [file for file in edit["files"] if (file["path"] in held) == is_held]
            parts = tuple(part for part in item.parts if (part.path in held) == is_held)
            return structs.replace(item, parts=parts, edit=edit | {"files": files})

        return Division(share(is_held=False), [share(is_held=True)], list(held.values()))

    def _held(self, store: Store, item: Item) -> dict[str, Problem]:
        """By path, the copies whose removal would lose work."""
        originals, held = _originals(store, item), {}
        for file in self.files:
            target = store.home.locate(file.path)
            if _is_ours(originals, file) and os.path.lexists(target):
                if digest_of(target) != file.sha256:
                    held[file.path] = Problem("changed-since", path=str(target))
                elif file.source and digest_of(Path(file.source)) != file.sha256:
                    held[file.path] = Problem("only-copy", path=str(target))
        return held

    def withdraw(self, store: Store, item: Item) -> None:
        originals = _originals(store, item)
        for file in self.files:
            target = store.home.locate(file.path)
            store.disk.remove(staged_name(target))
            if _is_ours(originals, file) and digest_of(target) == file.sha256:
                store.disk.remove(target)
        for folder in sorted(self.new_folders, reverse=True):
            store.disk.remove_if_empty(Path(folder))
        store.disk.sync()

    def revert(self, store: Store, item: Item) -> None:
        """Nothing is left to do once the originals are back."""


def digest_of(path: Path) -> str | None:
    """None unless it is a regular file that can be read."""
    if path.is_file() and not path.is_symlink():
        with suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _originals(store: Store, item: Item) -> dict[str, Path]:
    """By path, the places in the trash of the files that were replaced."""
    return {part.path: store.trash.slot(item, part) for part in item.parts}


def _is_ours(originals: dict[str, Path], file: Placement) -> bool:
    """Whether what is at the file's path can only be our copy: the original, if there was one, is in the trash."""
    return file.path not in originals or os.path.lexists(originals[file.path])


def _mode(original: Path | None, source: Path | None) -> int:
    """DSH's tools write private files, so of the source's mode only "executable" means anything."""
    if original:
        return original.stat().st_mode & 0o777
    os.umask(umask := os.umask(0o077))  # It can only be read by setting it.
    return (0o777 if source and source.stat().st_mode & 0o100 else 0o666) & ~umask
