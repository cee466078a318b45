"""What sessions need in another home. Only what is named here travels: never credentials, profiles or the trash."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from io import FileIO
from pathlib import Path
from typing import Literal

from msgspec import Struct

from dshkeep.dsh import attachments, spill
from dshkeep.dsh.home import session_folder
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.images import read_images
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import Marks
from dshkeep.engine import citing
from dshkeep.engine.disk import is_folder, read_blocks
from dshkeep.engine.scratch import Scratch, scratches
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.carry import carried
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.generations import continued_logs
from dshkeep.operations.inventory.mentions import mentions_at

Role = Literal["log", "cache", "image", "upload", "upload-name", "spill", "scratch", "converted"]
"""An upload's name has the same bytes as the upload. In a real home, it is a hard link to it."""

_IN_A_BLOCK = re.compile(rb'"attachmentId": ?"sha256:([0-9a-f]{64})"')


class File(Struct, frozen=True, gc=False):
    role: Role
    path: str
    """Where it is now."""
    place: str
    """Its real place in a carried home. `carried.Names` makes that valid on every system."""

    @property
    def inner(self) -> str:
        """Of a spill, its path in the temp folder; of a scratch file, in the scratch folder."""
        return self.place.split("/", 4)[4]


class Cargo(Struct, gc=False):
    session: Session
    marks: Marks
    files: list[File]
    """The log comes first. None at all if the session cannot be copied. Sessions may share attachments."""
    problems: list[Problem]
    """Why it cannot be copied whole."""
    remarks: list[Problem]
    """What stays behind by design, such as a link."""


def with_subagents(survey: Survey, chosen: Iterable[Session]) -> list[Session]:
    """Each once, and a parent before the subagents that it brings. A folder that has no log yet holds nothing."""
    catalog = survey.catalog
    family = {each.id: each for top in chosen for each in catalog.with_subagents(catalog.by_id[top.id])}
    return [each for each in family.values() if each.problem != "no-log"]


def cargo_of(survey: Survey, sessions: Sequence[Session], *, thorough: bool = False) -> list[Cargo]:
    """One for each of `sessions`. It writes nothing; after `Store.remember`, the next call need not read the logs.

    `thorough` reads each log for spilled output in temp folders that are known from nowhere else.
    """
    citing.read_sessions(survey.store, sessions)
    return list(map(_Loader(survey, sessions, thorough).load, sessions))


def blocks_of(file: File) -> Iterator[bytes]:
    """Its bytes. A log that DSH is writing ends with its last whole frame."""
    if file.role != "log":
        yield from read_blocks(Path(file.path))
        return
    with FileIO(file.path) as log:
        yield from frames.raw(log, frames.Span(0, whole_size(log), True))


def whole_size(log: FileIO) -> int:
    """Where its last whole frame ends, or a plain log's last whole line. A damaged log counts to its end."""
    size = os.fstat(log.fileno()).st_size
    if not frames.is_compressed(log):
        return sum(map(len, frames.chunks(log))) if frames.ends_torn(log) or _has_grown(log, size) else size
    if not frames.ends_torn(log) and not _has_grown(log, size):
        return size
    with suppress(frames.DamagedLog):
        return max((span.end for span in frames.spans(log) if span.whole), default=0)
    return size


def _has_grown(log: FileIO, size: int) -> bool:
    return os.fstat(log.fileno()).st_size != size


class _Loader:
    def __init__(self, survey: Survey, sessions: Sequence[Session], thorough: bool) -> None:
        self._survey, self._home, self._inventory = survey, survey.store.home, survey.inventory
        self._marks = survey.stores.marks([each.id for each in sessions])
        self._has_unknown_store = bool(survey.stores.unknown())
        record = carried.read_carried(self._home.root)
        self._real = record.names if record else {}
        self._stored = {real: stored for stored, real in self._real.items()}
        # What lies outside a carried home is not its own, unless DSH has since been run on it.
        is_lived_in = record is None or (self._home.root / "profiles").is_dir()
        self._spills = self._inventory.temp.needed_by(sessions, thorough=thorough) if is_lived_in else {}
        self._scratches: dict[str, Scratch] = scratches(self._home) if is_lived_in else {}
        self._attachments: dict[str, list[File]] = {}

    def load(self, session: Session) -> Cargo:
        cargo = Cargo(session, self._marks[session.id], [], [], [])
        if refusal := session.refusal:
            cargo.problems.append(refusal)
        elif not session.log_path or session.problem == "unreadable" or session.cited is None:
            _lacks(cargo, "carry-unreadable", path=session.log_path or session.folder, cause=session.cause)
        else:
            folder = self._folder_of(session)
            cargo.files.append(File("log", session.log_path, f"sessions/{folder}/{session.log}"))
            if session.problem == "damaged" or not session.cited.whole:
                _lacks(cargo, "carry-damaged", path=session.log_path)
            if len(copies := self._survey.catalog.folders_of(session.id)) > 1:
                _lacks(cargo, "carry-twice", paths=[each.folder for each in copies if each is not session])
            for path in continued_logs(session):
                _lacks(cargo, "carry-older-log", path=path)
            if self._has_unknown_store and self._survey.stores.refusal(session.id, session.title):
                _lacks(cargo, "carry-marks-unknown")
            self._add_cache(cargo)
            self._add_extras(cargo, folder.rpartition("/")[2])
            self._add_attachments(cargo, session.log_path, session.cited.names or ())
        return cargo

    def _folder_of(self, session: Session) -> str:
        """As its header has it. One folder that is anywhere else stops DSH from listing any."""
        return "/".join(session_folder(Path(), session.cwd, session.id).parts) if session.id else "_no-cwd/_"

    def _add_cache(self, cargo: Cargo) -> None:
        place = f"{carried.CACHES}/{cargo.session.id}.json"
        name = self._stored.get(place, place).rpartition("/")[2]
        if name in self._caches and place.count("/") == carried.CACHES.count("/") + 1:
            cargo.files.append(File("cache", self._caches[name], place))

    @cached_property
    def _caches(self) -> dict[str, str]:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self._home.caches) as entries:
            return {each.name: each.path for each in entries if each.is_file(follow_symlinks=False)}
        return {}

    # Spilled output, scratch files and converted documents

    def _add_extras(self, cargo: Cargo, name: str) -> None:
        id, found = cargo.session.id, dict(self._carried.get(name, {}))
        for spilled in self._spills.get(id, ()):
            temp = spill.temp_of(path := str(spilled.path))
            inner = "/".join(spilled.path.relative_to(temp).parts if temp else spilled.path.parts[-2:])
            place = f"{carried.extras_place(name, carried.SPILLS)}/{inner}"
            found[place] = File("spill", path, place)
        if (record := self._scratches.get(id)) and record.is_there:
            place = carried.extras_place(name, carried.SCRATCH)
            found |= {it.place: it for it in _walk(cargo, "scratch", record.folder, place)}
        elif record and record.is_unseen:
            _lacks(cargo, "scratch-unseen", path=record.workspace)
        for each in self._inventory.converted.get(id, ()):
            found |= {it.place: it for it in _walk(cargo, "converted", each.path, self._home.portable(each.path))}
        cargo.files += found.values()

    @cached_property
    def _carried(self) -> dict[str, dict[str, File]]:
        """By the name of the session's folder, then by place."""
        found: dict[str, dict[str, File]] = {}
        if os.path.lexists(root := self._home.root / carried.EXTRAS):
            for file in _walk(None, "scratch", str(root), carried.EXTRAS):
                names = (place := self._real.get(file.place, file.place)).split("/")
                # The record may be a stranger's.
                if place.startswith(f"{carried.EXTRAS}/") and len(names) > 4 and not {"", ".", ".."} & set(names):
                    role: Role = "spill" if names[3] == carried.SPILLS else "scratch"
                    found.setdefault(names[2], {})[place] = File(role, file.path, place)
        return found

    # Attachments

    def _add_attachments(self, cargo: Cargo, log: str, cited: Iterable[str]) -> None:
        digests = dict.fromkeys(cited)
        if results := [each.path for each in cargo.files if each.role == "spill" and spill.is_result(each.path)]:
            for read in citing.read_others(self._survey.store, (), results).values():
                digests |= dict.fromkeys((read and read.names) or ())
        for digest in digests:
            files = self._attachment(digest)
            if sum(each.role == "upload-name" for each in files) > 1:
                # The names that other sessions gave it are theirs.
                id, own = f"sha256:{digest}", set(mentions_at([log]).names)
                others = (each for each in files if each.role == "upload-name" and id not in own)
                theirs = {each for each in others if attachments.name_key(id, each.place.split("/")[-1]) not in own}
                files = [each for each in files if each not in theirs]
            cargo.files += files
        if absent := {digest for digest in digests if not self._attachment(digest)}:
            missing = absent & _attached_in(log)
            for digest in sorted(missing and missing - _offloaded_in(log)):
                _lacks(cargo, "carry-attachment-missing", attachment=f"sha256:{digest}")

    def _attachment(self, digest: str) -> list[File]:
        if digest not in self._attachments:
            home, id = self._home, f"sha256:{digest}"
            files = self._attachments[digest] = []
            for path in attachments.objects(home, id):
                role: Role = "image" if path.parts[-3] == "objects" else "upload"
                files.append(File(role, str(path), home.portable(path)))
            for path in attachments.names_of(home, id) if any(each.role == "upload" for each in files) else ():
                folder, _, name = (place := home.portable(path)).rpartition("/")
                if (real := self._real.get(place, place).rpartition("/")[2]) not in ("", ".", ".."):
                    name = real
                files.append(File("upload-name", str(path), f"{folder}/{name}"))
        return self._attachments[digest]


def _attached_in(log: str) -> set[str]:
    """The digests that are attachments. Text can quote any other, such as a container image's."""
    found: set[bytes] = set()
    with suppress(OSError, ValueError), FileIO(log) as file:
        for chunk in frames.chunks(file):
            found.update(_IN_A_BLOCK.findall(chunk))
    return {digest.decode() for digest in found}


def _offloaded_in(log: str) -> set[str]:
    """The images that DSH no longer sends. The user may have deleted those, and the session goes on without them."""
    try:
        read = read_images(log)
    except (OSError, ValueError):
        return set()
    needed = read.queued.union(each.attachment for each in read.images if each.state != "offloaded")
    return {each.attachment.removeprefix("sha256:") for each in read.images if each.attachment not in needed}


def _walk(cargo: Cargo | None, role: Role, root: str, place: str) -> Iterator[File]:
    """The regular files under `root`. Links are never followed."""
    for folder, inside in (queue := [(root, place)] if is_folder(Path(root)) else []):
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            if cargo is None:
                raise
            _lacks(cargo, "carry-unreadable", path=folder, cause=error.strerror or cause_of(error))
            continue
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                yield File(role, entry.path, f"{inside}/{entry.name}")
            elif is_folder(Path(entry.path)):
                queue.append((entry.path, f"{inside}/{entry.name}"))
            elif cargo:
                cargo.remarks.append(Problem("carry-not-a-file", path=entry.path))


def _lacks(cargo: Cargo, code: str, **details: object) -> None:
    cargo.problems.append(Problem(code, id=cargo.session.id, title=cargo.session.title, **details))
