"""Laying out an archive from anyone as a home. All of its names and sizes are checked before a byte is written."""

from __future__ import annotations

import filecmp
import hashlib
import os
import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator, Mapping
from functools import partial
from io import BufferedReader, FileIO
from pathlib import Path
from typing import IO

from dshkeep.dsh.home import log_format, log_name, session_folder
from dshkeep.dsh.log.rows import read_header
from dshkeep.engine.disk import Disk
from dshkeep.errors import Problem, cause_of

Entries = Mapping[str, Callable[[], IO[bytes]]]
"""A way to open each file, by its name with forward slashes."""
Tell = Callable[[Problem], None]

_BLOCK = 1 << 20
_LARGEST_DIRECTORY = 16 << 20
_MOST_ENTRIES = 200_000
MOST_EXPANSION, ANY_EXPANSION_UP_TO = 200, 128 << 20
# `zipfile` unpacks the other methods with no limit on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

_LOG = r"session(?:\.v\d+)?\.jsonl(?:\.zstd)?"
_IN_HOME = re.compile(rf"((?:[^/]+/)*?)(?:dshkeep/carried\.json|sessions/[^/]+/[^/]+/{_LOG})")
_TRAVELS = (
    "sessions/",
    "storages/",
    "attachments/v1/",
    "office-kit/outputs/",
    "dshkeep/carried/",
    "dshkeep/carried.json",
)
_OBJECT = re.compile(r"attachments/v1/(?:objects|file-objects|files)/[0-9a-f]{2}/([0-9a-f]{64})(?:/[^/]+)?")
# DSH writes `media/sha256:<hex>.png`. Each tool on Windows and macOS has its own substitute for the colon.
_EXPORTED_IMAGE = re.compile(r"(?:^|/)media/sha256.{0,3}([0-9a-f]{64})\.\w+$")
_EXPORTED_UPLOAD = re.compile(r"(?:^|/)files/[0-9a-f]{2}/([0-9a-f]{64})/([^/]+)$")
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:|(?:^|/)\.\.[. ]*(?:/|$)")


class _Capped(BufferedReader):
    """`zipfile` reads the whole list of entries in one call, however long the archive says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if (size or 0) > _LARGEST_DIRECTORY:
            raise Problem("source-too-many", path=str(self.name), lasting=True)
        return super().read(size)


def unpack_zip(path: Path, into: Path, tell: Tell) -> None:
    try:
        with _Capped(FileIO(path)) as file, zipfile.ZipFile(file) as archive:
            _refuse_bomb(path, archive.infolist(), into)
            named = {name: info for info in archive.infolist() if (name := _checked_name(path, info))}
            programs = {name for name, info in named.items() if info.external_attr >> 16 & stat.S_IXUSR}
            _lay_out(path, {name: partial(archive.open, info) for name, info in named.items()}, into, tell, programs)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise Problem("source-bad-zip", path=str(path), cause=cause_of(error), lasting=True) from None


def unpack_folder(folder: Path, into: Path, tell: Tell) -> None:
    """DSH's export, unpacked by hand."""
    files = ((os.path.relpath(path, folder).replace("\\", "/"), path) for path in plain_entries(str(folder)))
    _lay_out(folder, {name: partial(FileIO, path) for name, path in files if not _OUTSIDE.search(name)}, into, tell)


def plain_entries(folder: str) -> Iterator[str]:
    """Every file below `folder`. Raises at a link, and at a pipe or device, which could block the reader."""
    for each in (folders := [folder]):
        for entry in list(os.scandir(each)):
            if entry.is_file(follow_symlinks=False):
                yield entry.path
            elif entry.is_dir(follow_symlinks=False) and not getattr(entry, "is_junction", bool)():
                folders.append(entry.path)
            else:
                raise Problem("source-link", name=entry.path, lasting=True)


def _refuse_bomb(path: Path, infos: list[zipfile.ZipInfo], into: Path) -> None:
    """By the stated sizes: `zipfile` never gives more of an entry than that."""
    if len(infos) > _MOST_ENTRIES:
        raise Problem("source-too-many", path=str(path), lasting=True)
    total = sum(info.file_size for info in infos)
    if total > max(ANY_EXPANSION_UP_TO, MOST_EXPANSION * path.stat().st_size):
        raise Problem("source-bomb", path=str(path), bytes=total, lasting=True)
    if total > shutil.disk_usage(into).free:
        raise Problem("source-no-room", path=str(path), bytes=total)


def _checked_name(path: Path, info: zipfile.ZipInfo) -> str | None:
    """None for a folder, and for what macOS adds."""
    name = info.filename.replace("\\", "/")
    if _OUTSIDE.search(name):
        raise Problem("source-outside", path=str(path), name=info.filename, lasting=True)
    if stat.S_IFMT(info.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        raise Problem("source-link", name=info.filename, lasting=True)
    if info.flag_bits & 1 or info.compress_type not in _METHODS:
        raise Problem("source-method", path=str(path), lasting=True)
    parts = [part for part in name.split("/") if part not in ("", ".")]
    return None if name.endswith("/") or "__MACOSX" in parts else "/".join(parts)


def _lay_out(source: Path, entries: Entries, into: Path, tell: Tell, programs: Container[str] = ()) -> None:
    if roots := [found[1] for name in entries if (found := _IN_HOME.fullmatch(name))]:
        root = min(roots, key=len)
        for name, read in entries.items():
            if name.startswith(root) and (place := name[len(root) :]).startswith(_TRAVELS):
                stored = _OBJECT.fullmatch(place)
                _copy(name, read, target := _inside(source, into, place), stored[1] if stored else None, tell)
                if name in programs and place.startswith("dshkeep/carried/"):
                    target.chmod(0o700)
    else:
        _lay_out_export(source, entries, into, tell)


def _lay_out_export(source: Path, entries: Entries, into: Path, tell: Tell) -> None:
    for name, read in entries.items():
        if upload := _EXPORTED_UPLOAD.search(name):
            place = f"{upload[1][:2]}/{upload[1]}"
            stored = into / "attachments/v1/file-objects" / place
            if stored.exists() or _copy(name, read, stored, upload[1], tell):
                named = _inside(source, into, f"attachments/v1/files/{place}/{upload[2]}")
                named.parent.mkdir(0o700, parents=True, exist_ok=True)
                if not named.exists() and not Disk().link(stored, named):
                    shutil.copyfile(stored, named)
        elif image := _EXPORTED_IMAGE.search(name):
            if not (stored := into / "attachments/v1/objects" / image[1][:2] / image[1]).exists():
                _copy(name, read, stored, image[1], tell)
        elif log_format(name.rpartition("/")[2]) is not None:
            _copy(name, read, log := into / name.rpartition("/")[2], None, tell)
            _file_by_header(name, log, into / "sessions")
    if not (into / "sessions").exists():
        raise Problem("not-a-source", path=str(source), lasting=True)


def _file_by_header(name: str, log: Path, sessions: Path) -> None:
    """The export's own folder names do not spell every id."""
    is_compressed = log.name.endswith(".zstd")
    try:
        with FileIO(log, "r+") as file:
            header = read_header(file)
            file.seek(-1, os.SEEK_END)
            if not is_compressed and file.read() != b"\n":  # An editor took it, and the last row would go with it.
                file.write(b"\n")
        target = session_folder(sessions, header.cwd, header.id) / log_name(header.version, is_compressed)
    except ValueError as error:
        raise Problem("source-bad-log", name=name, cause=cause_of(error), lasting=True) from None
    if target.exists() and not filecmp.cmp(log, target, shallow=False):
        raise Problem("source-id-twice", id=header.id, lasting=True)
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    log.replace(target)


def _inside(source: Path, into: Path, place: str) -> Path:
    # On Windows, a colon names a drive or a hidden stream.
    if os.name == "nt" and ":" in place:
        raise Problem("source-outside", path=str(source), name=place, lasting=True)
    return into / place


def _copy(name: str, read: Callable[[], IO[bytes]], target: Path, sha256: str | None, tell: Tell) -> bool:
    """An attachment that is not what its name says is left out, and so counts as missing."""
    digest = hashlib.sha256()
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    with read() as entry, open(target, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        while block := entry.read(_BLOCK):
            file.write(block)
            if sha256:
                digest.update(block)
    if is_altered := sha256 not in (None, digest.hexdigest()):
        target.unlink()
        tell(Problem("source-attachment-altered", name=name))
    return not is_altered
