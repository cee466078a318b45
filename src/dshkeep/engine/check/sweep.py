"""Reading every file under the roots, as plain bytes. For the checks after purge and erase, not for their plans."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import zstandard

from dshkeep.dsh.log.frames import MAGIC
from dshkeep.dsh.owner import is_ours, other_owner
from dshkeep.engine.hosts.sightings import sightings
from dshkeep.engine.store import Store

DATABASE = re.compile(r".*\.(db|sqlite3?)(-wal|-journal)?")

_BLOCK = 1 << 20
_OVERLAP = 512
_DSH_TEMP = re.compile(r"dsh-(spill|subprocess|workspace-changes)-[A-Za-z0-9]{6}")
_GIT_OBJECT = re.compile(r".*[\\/]objects[\\/][0-9a-f]{2}[\\/][0-9a-f]{38,62}")


def files_under_roots(store: Store, unreadable: list[OSError], more_temps: Iterable[str] = ()) -> Iterator[str]:
    """Each regular file, once. Left out are installed software, and projects that lie inside the home."""
    home = store.home
    projects = {session.cwd for session in store.catalog.sessions if session.cwd}
    roots = [str(root) for root in (home.sessions, home.storages, home.root, *temp_roots(store, more_temps))]
    done: set[str] = set()
    for root in roots:
        if (real := os.path.realpath(root)) not in done:
            done.add(real)
            yield from files_in(root, {*roots, *projects} - {root}, unreadable)


def temp_roots(store: Store, more_temps: Iterable[str] = ()) -> list[Path]:
    """Our folders that DSH made in any temp folder, or that a profile names for spilled output."""
    seen, owner = sightings(store.home), other_owner(store.home.root)
    found = set(store.home.spills)
    for temp in {str(store.home.temp), *more_temps, *(temp for each in seen for temp in each.temps)}:
        with suppress(OSError), os.scandir(temp) as entries:
            named = (entry for entry in entries if _DSH_TEMP.fullmatch(entry.name))
            found |= {
                Path(each) for each in named if each.is_dir(follow_symlinks=False) and is_ours(each.stat(), owner)
            }
    return sorted(found)


def files_in(root: str, skipped: set[str], unreadable: list[OSError]) -> Iterator[str]:
    for folder in (queue := [root]):
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.is_file(follow_symlinks=False):
                        yield entry.path
                    elif entry.is_dir(follow_symlinks=False) and not _is_skipped(entry, skipped):
                        queue.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError as error:
            unreadable.append(error)


def _is_skipped(folder: os.DirEntry[str], skipped: set[str]) -> bool:
    is_software = folder.name in ("node_modules", "vendor") and f"{os.sep}profiles{os.sep}" in folder.path
    return is_software or folder.path in skipped


def plain_blocks(path: str) -> Iterator[bytes]:
    """The file's content, unpacked if it is a log or a git object. Each block repeats the end of the last."""
    tail = b""
    for block in unpacked(path):
        yield tail + block if tail else block
        tail = block[-_OVERLAP:]


def unpacked(path: str) -> Iterator[bytes]:
    """Of a damaged log, some bytes may come twice."""
    with open(path, "rb", buffering=0) as file:
        first = file.read(_BLOCK)
        if first.startswith(MAGIC):
            file.seek(0)
            try:
                reader = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False)
                yield from iter(partial(reader.read, _BLOCK), b"")
            except zstandard.ZstdError:
                file.seek(0)
                yield from _each_frame(file.read())
        elif _GIT_OBJECT.fullmatch(path):
            with suppress(zlib.error):
                yield zlib.decompress(first + file.read()).partition(b"\0")[2]
        else:
            yield first
            yield from iter(partial(file.read, _BLOCK), b"")


def _each_frame(raw: bytes) -> Iterator[bytes]:
    """What a damaged log still holds: its bytes as they are, and each frame as far as it unpacks."""
    yield raw
    for start in re.finditer(re.escape(MAGIC), raw):
        with suppress(zstandard.ZstdError):
            reader = zstandard.ZstdDecompressor().stream_reader(memoryview(raw)[start.start() :])
            yield from iter(partial(reader.read1, _BLOCK), b"")
