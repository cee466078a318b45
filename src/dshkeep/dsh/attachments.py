"""DSH's stored images, named by their content and shared by all sessions, and the resized copies that it sends."""

from __future__ import annotations

import os
import re
import stat
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from dshkeep.dsh import resizing
from dshkeep.dsh.home import Home
from dshkeep.dsh.log.rows import read_json

FORMATS = resizing.FORMATS
_ID = re.compile(r"sha256:([0-9a-f]{64})")
_OBJECT_FOLDERS = ("objects", "file-objects")
_RESIZED = "cache/attachments/request-images"


def _named(folder: Path, id: str) -> Path | None:
    match = _ID.fullmatch(id)
    return folder.joinpath(match[1][:2], match[1]) if match else None


def _is_plain(path: Path | None) -> bool:
    return path is not None and path.is_file() and not path.is_symlink() and not path.parent.is_symlink()


def object_path(home: Home, id: str) -> Path | None:
    """Where the object belongs, or None if `id` is not an attachment id."""
    return _named(home.root / "attachments/v1/objects", id)


def stored(home: Home, id: str) -> Path | None:
    """The object, if it is there as a regular file."""
    return path if _is_plain(path := object_path(home, id)) else None


def is_upload(home: Home, id: str) -> bool:
    """Whether `id` names an uploaded file that is not an image. Those are kept apart."""
    return _is_plain(_named(home.root / "attachments/v1/file-objects", id))


def objects(home: Home, id: str) -> list[Path]:
    """The same bytes can be stored both as an image and as an uploaded file."""
    paths = (_named(home.root / "attachments/v1" / folder, id) for folder in _OBJECT_FOLDERS)
    return [path for path in paths if path and _is_plain(path)]


def upload_names(home: Home, id: str) -> Path | None:
    """The folder of hard links that give an upload its names."""
    folder = _named(home.root / "attachments/v1/files", id)
    return folder if folder and folder.is_dir() and not folder.is_symlink() and not folder.parent.is_symlink() else None


def names_of(home: Home, id: str) -> list[Path]:
    folder = upload_names(home, id)
    return sorted(filter(_is_plain, folder.iterdir())) if folder else []


def name_key(id: str, name: str) -> str:
    """Equal for names that are one file on some file system."""
    return f"{id}/{unicodedata.normalize('NFC', name).casefold()}"


def all_ids(home: Home) -> set[str]:
    paths = (path for folder in _OBJECT_FOLDERS for path in home.root.glob(f"attachments/v1/{folder}/*/*"))
    return {id for path in paths if objects(home, id := id_of_object(path))}


def any_stored(home: Home) -> bool:
    """Deleting attachments leaves the folders that they were sorted into."""
    folders = (f"{home.root}/attachments/v1/{name}" for name in _OBJECT_FOLDERS)
    return any(_listed(f"{folder}/{name}") for folder in folders for name in _listed(folder))


def _listed(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


class Sizes:
    """The room that an attachment takes, by its SHA-256; 0 if it is not stored. Hard links count once.

    An upload's names are links to its object, unless the home was copied by a tool that does not keep links.
    """

    def __init__(self, home: Home) -> None:
        self._root = f"{home.root}/attachments/v1"
        self._known: dict[str, int] = {}

    def __call__(self, digest: str) -> int:
        if (size := self._known.get(digest)) is None:
            size = self._known[digest] = self._measure(digest)
        return size

    def _measure(self, digest: str) -> int:
        place, sizes = f"{digest[:2]}/{digest}", {}
        paths = [f"{self._root}/objects/{place}"]
        if digest in self._uploads:
            names = f"{self._root}/files/{place}"
            paths += [f"{self._root}/file-objects/{place}", *(f"{names}/{name}" for name in _listed(names))]
        for path in paths:
            try:
                status = os.lstat(path)
            except OSError:
                continue
            if stat.S_ISREG(status.st_mode):
                sizes[status.st_ino] = status.st_size
        return sum(sizes.values())

    @cached_property
    def _uploads(self) -> set[str]:
        return self._in("file-objects")

    def _in(self, kind: str) -> set[str]:
        folder = f"{self._root}/{kind}"
        return {name for bucket in _listed(folder) for name in _listed(f"{folder}/{bucket}")}

    def digests(self) -> set[str]:
        return {name for name in self._in("objects") | self._uploads if _ID.fullmatch(f"sha256:{name}") and self(name)}


def all_resized(home: Home) -> Iterator[Path]:
    return filter(_is_plain, (home.root / _RESIZED).glob("*/*"))


def id_of_object(path: Path | str) -> str:
    """The attachment id that the file's name spells, if it spells one."""
    return f"sha256:{os.path.basename(path)}"


def id_of_file(path: Path | str) -> str:
    from hashlib import file_digest

    with open(path, "rb") as file:
        return f"sha256:{file_digest(file, 'sha256').hexdigest()}"


def is_intact(home: Home, id: str) -> bool:
    """DSH fails every turn that would send a missing or altered object."""
    with suppress(OSError):
        return (path := stored(home, id)) is not None and id_of_file(path) == id
    return False


def resized_copies(home: Home, ids: Collection[str]) -> dict[str, set[Path]]:
    """Each copy has one owner at most: by the provider's records, else by its name, else by its looks."""
    copies = set(all_resized(home)) if ids else set()
    owners = {path: id for id, variant in _uploads(home) if (path := _named(home.root / _RESIZED, variant)) in copies}
    if unrecorded := copies - owners.keys():
        originals = {id: stored(home, id) for id in all_ids(home).union(ids)}
        owners |= resizing.sources(unrecorded, originals, ids)
    found: dict[str, set[Path]] = {id: set() for id in ids}
    for path, id in owners.items():
        if path and id in found:
            found[id].add(path)
    return found


def _uploads(home: Home) -> Iterator[tuple[str, str]]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        for record in read_json((home.root / "llm-deepseek/files-v3.json").read_bytes())["records"]:
            yield str(record["attachmentId"]), str(record["variantId"])
