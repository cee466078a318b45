"""Writing a carried home as one ZIP, as a stream."""

from __future__ import annotations

import os
import stat
import time
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dshkeep.engine.disk import Disk
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.carry import unpacking

_EARLIEST, _LATEST = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 58)
_UNIX = 3
_PADDING = "dshkeep/padding"


class Entry(NamedTuple):
    name: str
    blocks: Iterable[bytes]
    is_packed: bool = False
    """Whether it is compressed already."""
    like: os.stat_result | None = None


def require_free(target: Path, *, overwrite: bool) -> None:
    if not target.parent.is_dir():
        raise Problem("no-folder", path=str(target.parent))
    if os.path.lexists(target):
        if target.is_symlink() or not target.is_file():
            raise Problem("export-not-a-file", path=str(target))
        if not overwrite:
            raise Problem("export-exists", path=str(target))


def write_zip(disk: Disk, target: Path, entries: Iterable[Entry], *, overwrite: bool) -> None:
    """`target` is either as it was, or the whole ZIP, which only this user can read."""
    names: list[str] = []
    try:
        # A staged file takes the mode of the one that it is to replace.
        staged = disk.stage(target, _zipped(entries, names), mode=0o600 if target.exists() else None)
        try:
            with zipfile.ZipFile(staged) as written:
                if written.namelist() != names:
                    raise zipfile.BadZipFile(f"{staged} is not as it was written")
            require_free(target, overwrite=overwrite)
            # Unlike a rename, a link never replaces a file that has appeared this instant.
            if overwrite or not disk.link(staged, target):
                disk.publish(staged, target)
        finally:
            disk.remove(staged)
        disk.sync()
    except (OSError, zipfile.BadZipFile) as error:
        raise Problem("export-failed", cause=cause_of(error)) from None


class _Sink:
    """Holds what the ZIP has written until it is taken."""

    def __init__(self) -> None:
        self._blocks: list[bytes] = []

    def write(self, block: bytes, /) -> int:
        self._blocks.append(block)
        return len(block)

    def take(self) -> list[bytes]:
        taken, self._blocks = self._blocks, []
        return taken

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass


def _zipped(entries: Iterable[Entry], names: list[str]) -> Iterator[bytes]:
    sink = _Sink()
    with zipfile.ZipFile(sink, "w") as archive:
        for entry in entries:
            info, blocks = _info(entry), iter(entry.blocks)
            if len(first := list(islice(blocks, 2))) < 2:
                archive.writestr(info, b"".join(first), compresslevel=0 if entry.is_packed else None)
            else:
                with archive.open(info, "w") as file:
                    for block in chain(first, blocks):
                        file.write(block)
                        yield from sink.take()
            names.append(entry.name)
            yield from sink.take()
        if padding := _padding(archive.infolist()):
            archive.writestr(_info(Entry(_PADDING, ())), bytes(padding), compresslevel=0)
            names.append(_PADDING)
    yield from sink.take()


def _padding(infos: list[zipfile.ZipInfo]) -> int:
    """How many bytes the ZIP lacks. One that packs too well, as a sparse file does, would be refused as a bomb."""
    total, packed = sum(info.file_size for info in infos), sum(info.compress_size for info in infos)
    if total <= unpacking.ANY_EXPANSION_UP_TO:
        return 0
    return max(0, total // (unpacking.MOST_EXPANSION - 1) - packed)  # The padding is unpacked too.


def _info(entry: Entry) -> zipfile.ZipInfo:
    like = entry.like
    modified = time.localtime(max(0, like.st_mtime) if like else None)[:6]
    info = zipfile.ZipInfo(entry.name, min(max(modified, _EARLIEST), _LATEST))
    # Some unzippers cannot read a streamed entry unless it is deflated.
    info.compress_type, info.create_system = zipfile.ZIP_DEFLATED, _UNIX
    info.external_attr = (stat.S_IFREG | 0o600 | (like.st_mode & stat.S_IXUSR if like else 0)) << 16
    info.file_size = like.st_size if like else 0  # It decides whether the entry needs ZIP64.
    return info
