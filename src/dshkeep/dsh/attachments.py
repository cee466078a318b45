"""DSH's stored images, named by their content and shared by all sessions, and the resized copies that it sends."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from hashlib import file_digest, sha256
from itertools import product
from pathlib import Path

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.dsh.log import read_json

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_ID = re.compile(r"sha256:([0-9a-f]{64})")
_OBJECT_FOLDERS = ("objects", "file-objects")
_RESIZED = "cache/attachments/request-images"
_BYTE_BUDGETS = (2 << 20, 1 << 20, 4 << 20, 5 << 20, 1 << 19)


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


def all_ids(home: Home) -> set[str]:
    paths = (path for folder in _OBJECT_FOLDERS for path in home.root.glob(f"attachments/v1/{folder}/*/*"))
    return {id for path in paths if objects(home, id := id_of_object(path))}


def all_resized(home: Home) -> Iterator[Path]:
    return filter(_is_plain, (home.root / _RESIZED).glob("*/*"))


def id_of_object(path: Path | str) -> str:
    """By its name."""
    return f"sha256:{os.path.basename(path)}"


def id_of_file(path: Path | str) -> str:
    with open(path, "rb") as file:
        return f"sha256:{file_digest(file, 'sha256').hexdigest()}"


def is_intact(home: Home, id: str) -> bool:
    """DSH fails every turn that would send a missing or altered object."""
    with suppress(OSError):
        return (path := stored(home, id)) is not None and id_of_file(path) == id
    return False


def resized_copies(home: Home, ids: Collection[str]) -> dict[str, set[Path]]:
    folder = home.root / _RESIZED
    found: dict[str, set[Path]] = {id: set() for id in ids}
    for id, variant in _uploads(home):
        if id in found and (path := _named(folder, variant)) and _is_plain(path):
            found[id].add(path)
    # A copy's name hashes its object's id and the size that the route asked for, which is the copy's own size.
    by_size = defaultdict(list)
    for path in all_resized(home) if ids else ():
        if size := _size(path):
            by_size[size].append(path)
    shapes = {id: _size(path) if (path := stored(home, id)) else None for id in ids} if by_size else {}
    for size, paths in by_size.items():
        sources = (id for id, shape in shapes.items() if shape is None or _is_scaled(size, shape))
        owners = {name: id for id in sources for name in _names(id, *size)}
        for path in paths:
            if path.name in owners:
                found[owners[path.name]].add(path)
    return found


def _uploads(home: Home) -> Iterator[tuple[str, str]]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        for record in read_json((home.root / "llm-deepseek/files-v3.json").read_bytes())["records"]:
            yield str(record["attachmentId"]), str(record["variantId"])


def _size(path: Path) -> tuple[int, int] | None:
    from PIL import Image

    with (
        suppress(OSError, ValueError, Image.DecompressionBombError),
        Image.open(os.fspath(path), formats=FORMATS) as it,
    ):
        return it.size
    return None


def _is_scaled(copy: tuple[int, int], original: tuple[int, int]) -> bool:
    return abs(copy[0] * original[1] - copy[1] * original[0]) <= 2 * max(original)


def _names(id: str, width: int, height: int) -> Iterator[str]:
    qualities = [85, 75, 60]
    encoding = {"webpQualities": qualities, "webpEffort": 0, "jpegQualities": qualities}
    encoding |= {"order": ["alpha:webp", "opaque:jpeg"], "colourspace": "srgb"}
    # The encoder may round the short side the other way.
    for budget, off in product(_BYTE_BUDGETS, (0, -1, 1)):
        across, down = (width, height + off) if width >= height else (width + off, height)
        recipe = {"transformVersion": "request-image-v6", "attachmentId": id, "targetWidth": across}
        recipe |= {"targetHeight": down, "encodedByteBudget": budget, "encoding": encoding}
        yield sha256(jsonio.encode(recipe)).hexdigest()
