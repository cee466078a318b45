"""Where each file of an imported session goes, and writing them all. Nothing that is here is written over."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from functools import partial
from io import FileIO
from pathlib import Path

from msgspec import Struct

from dshkeep import jsonio
from dshkeep.dsh import spill
from dshkeep.dsh.home import log_name, session_folder
from dshkeep.dsh.log import frames
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import Task
from dshkeep.engine import citing, scratch
from dshkeep.engine.access import cannot_place
from dshkeep.engine.disk import Disk, is_folder, read_blocks
from dshkeep.engine.edits.bring_in import CACHE, SCHEDULES, Extra, staged
from dshkeep.engine.edits.place_files import digest_of
from dshkeep.engine.obstacles import blocked_part
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.readings import Readings
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem
from dshkeep.operations.carry.arrival import Arrival, fitted
from dshkeep.operations.carry.cargo import Cargo, File
from dshkeep.operations.carry.sources import checked_blocks

_STORED = ("image", "upload")
_SESSIONS_PER_PROCESS = 100


def _digest(path: str) -> str:
    return digest_of(Path(path)) or ""


_digests = Readings(_digest, str, lasts=bool)


class _Load(Struct):
    """What is staged for one session."""

    arrival: Arrival
    tasks: list[Task]
    extras: list[File | bytes]


class Delivery:
    def __init__(self, store: Store, cargoes: Sequence[Cargo], remarks: list[Problem]) -> None:
        self._store, self._home, self._remarks = store, store.home, remarks
        files = (file for cargo in cargoes for file in cargo.files if file.role not in ("log", "cache", "upload-name"))
        wanted = {file.path: file.path for file in files if file.role not in _STORED or not self._is_here(file)}
        self._digests = _digests.of(wanted, store.progress)
        self._loads: list[_Load] = []
        self._attachments: dict[str, File] = {}
        self._claimed: set[Path] = set()

    def _is_here(self, attachment: File) -> bool:
        return os.path.lexists(self._home.locate(attachment.place))

    def altered(self, cargo: Cargo) -> str | None:
        """An attachment that does not have the bytes that its name is the hash of."""
        stored = (file for file in cargo.files if file.role in _STORED and file.path in self._digests)
        return next((file.path for file in stored if self._digests[file.path] != _hash_in(file.place)), None)

    def add(self, cargo: Cargo, arrival: Arrival, tasks: list[Task], replaced: Session | None) -> list[Extra]:
        load, extras = _Load(arrival, tasks, []), []
        self._add_attachments(cargo, replaced)
        for content, target in (*self._spills(cargo), *self._scratch(cargo, arrival), *self._converted(cargo)):
            if isinstance(content, File) and not self._has_room(content, target):
                continue
            self._claimed.add(target)
            digest = self._digests[content.path] if isinstance(content, File) else hashlib.sha256(content).hexdigest()
            extras.append(Extra(self._home.portable(target), digest))
            load.extras.append(content)
        self._loads.append(load)
        return extras

    def _has_room(self, file: File, target: Path) -> bool:
        if target in self._claimed:
            return False
        if blocked_part(self._store, Path(file.path), target) or cannot_place(target) or not self._digests[file.path]:
            self._remarks.append(Problem("import-file-left", path=str(target)))
            return False
        return not os.path.lexists(target)

    def _add_attachments(self, cargo: Cargo, replaced: Session | None) -> None:
        files = [file for file in cargo.files if file.role in (*_STORED, "upload-name") and not self._is_here(file)]
        if files and replaced:
            # An upload that is cited here but missing was deleted. An image must return, or every turn would fail.
            citing.read_sessions(self._store, [replaced])
            known = (replaced.cited and replaced.cited.names) or ()
            files = [file for file in files if file.role == "image" or _hash_in(file.place) not in known]
        names = (file for file in files if file.role == "upload-name")
        odd = {
            file
            for file in names
            if not _inside(self._home.locate(file.place.rpartition("/")[0]), file.place.split("/")[-1])
        }
        self._attachments |= {file.place: file for file in files if file not in odd}

    def _spills(self, cargo: Cargo) -> list[tuple[File, Path]]:
        if not (files := [file for file in cargo.files if file.role == "spill"]):
            return []
        # The log names them by their whole paths, but it is a stranger's, and may not choose any folder.
        temps = dict.fromkeys([self._home.temp, *([] if os.name == "nt" else [Path("/tmp")])])
        with FileIO(cargo.files[0].path) as log:
            roots = {temp: jsonio.encode(str(temp / "dsh-s"))[1:-1] for temp in temps}
            patterns = {temp: re.compile(rb"(?<![\w/.-])" + re.escape(root)) for temp, root in roots.items()}
            named = (temp for chunk in frames.chunks(log) for temp, each in patterns.items() if each.search(chunk))
            cited = next(named, None)
        if cited is None:
            self._remarks.append(_about(cargo, "import-spills-elsewhere", path=str(self._home.temp)))
        temp, found = cited or self._home.temp, []
        for file in files:
            is_of_profile = spill.is_result(file.inner) and file.inner.count("/") == 1
            root = next(iter(self._home.spills), temp / "dsh-spill-import") if is_of_profile else temp
            if (target := _inside(root, file.inner)) and (is_of_profile or spill.temp_of(str(target)) == temp):
                found.append((file, target))
        return found

    def _scratch(self, cargo: Cargo, arrival: Arrival) -> list[tuple[File | bytes, Path]]:
        if not (files := [file for file in cargo.files if file.role == "scratch"]):
            return []
        id, cwd = arrival.header["id"], Path(arrival.header.get("cwd") or "")
        folder = cwd if cwd.parent.name == scratch.PARENT else cwd / scratch.PARENT / session_folder(cwd, None, id).name
        if not (cwd.is_absolute() and (project := folder.parents[1]).is_dir()):
            self._remarks.append(_about(cargo, "import-scratch-left", count=len(files), path=str(cwd)))
            return []
        record = scratch.Scratch(id, str(project), str(folder), os.path.realpath(self._home.root))
        found: list[tuple[File | bytes, Path]] = []
        # A folder that was here before us is not ours to delete with the session.
        if not os.path.lexists(folder) and not os.path.lexists(path := scratch.record_path(self._home, record)):
            found.append((jsonio.encode(record), path))
        # As the plugin does for the folders that it makes. Otherwise git would offer to commit them.
        ignore = _inside(project, f"{scratch.PARENT}/.gitignore")
        if ignore and ignore not in self._claimed and not os.path.lexists(ignore) and not cannot_place(ignore):
            found.append((b"*\n", ignore))
        for file in files:
            if target := _inside(project, f"{scratch.PARENT}/{folder.name}/{file.inner}"):
                found.append((file, target))
            else:
                self._remarks.append(Problem("import-file-left", path=str(folder / file.inner)))
        return found

    def _converted(self, cargo: Cargo) -> list[tuple[File, Path]]:
        places = ((file, _inside(self._home.root, file.place)) for file in cargo.files if file.role == "converted")
        return [(file, target) for file, target in places if target]

    def supply(self, items: list[Item]) -> None:
        """The attachments go straight to their places, since no session may be there before its images."""
        store, disk = self._store, self._store.disk
        jobs = [(load, item.key) for load, item in zip(self._loads, items, strict=True)]
        disk.make_folder(waiting := staged(store, items[0]).parent)
        map_in_processes(partial(_stage, disk, str(waiting)), jobs, bool, _SESSIONS_PER_PROCESS, store.progress)
        objects = [file for file in self._attachments.values() if file.role in _STORED]
        for number, file in enumerate(objects):
            content = checked_blocks(Path(file.path), f"sha256:{_hash_in(file.place)}")
            disk.pour(str(waiting), str(number), content, 0o400)
        disk.sync_poured(waiting)
        for number, file in enumerate(objects):
            disk.move(waiting / str(number), self._home.locate(file.place))
        for file in (file for file in self._attachments.values() if file.role == "upload-name"):
            digest, name = _hash_in(file.place), self._home.locate(file.place)
            upload = self._home.root / "attachments/v1/file-objects" / digest[:2] / digest
            disk.make_folder(name.parent)
            if not os.path.lexists(name) and not disk.link(upload, name):
                disk.move(disk.stage(waiting / digest, read_blocks(upload), mode=0o400), name)
        disk.sync()


def _stage(disk: Disk, waiting: str, job: tuple[_Load, str]) -> bool:
    """Under the names that `bring_in.staged` gives."""
    load, key = job
    log = log_name(load.arrival.header["version"], load.arrival.fit.compressed)
    disk.pour_folder(waiting, key)
    disk.pour(waiting, f"{key}/{log}", fitted(load.arrival))
    disk.pour(waiting, f"{key}.{CACHE}", [load.arrival.cache.encode()])
    if load.tasks:
        disk.pour(waiting, f"{key}.{SCHEDULES}", [jsonio.encode(load.tasks)])
    for number, extra in enumerate(load.extras):
        if isinstance(extra, File):
            mode = 0o700 if os.stat(extra.path).st_mode & 0o100 else 0o600
            disk.pour(waiting, f"{key}.{number}", read_blocks(Path(extra.path)), mode)
        else:
            disk.pour(waiting, f"{key}.{number}", [extra])
    return True


def _hash_in(place: str) -> str:
    return place.split("/")[4]


def _inside(root: Path, place: str) -> Path | None:
    """None if a name in `place` is not a plain one on this system, or the way there leads through a link or a file."""
    path = root
    for name in place.split("/"):
        is_closed = path != root and os.path.lexists(path) and not is_folder(path)
        if is_closed or name in ("", ".", "..") or (path / name).parent != path or (os.name == "nt" and ":" in name):
            return None
        path /= name
    return path


def _about(cargo: Cargo, code: str, **details: object) -> Problem:
    return Problem(code, id=cargo.session.id, title=cargo.session.title, **details)
