"""Which stored image a resized copy was made from. DSH records that nowhere, but hashes it into the copy's name."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from math import dist
from pathlib import Path
from typing import Any

from dshkeep import jsonio

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
Size = tuple[int, int]

_QUALITIES = [85, 75, 60]
_ENCODING = {"webpQualities": _QUALITIES, "webpEffort": 0, "jpegQualities": _QUALITIES}
_ENCODING |= {"order": ["alpha:webp", "opaque:jpeg"], "colourspace": "srgb"}
_BUDGETS = (2 << 20, 1 << 20, 4 << 20, 5 << 20, 1 << 19)
_HARD_AND_SOFT_LIMITS = ((32 << 20, 2 << 20), (768 << 10, 768 << 10))
_SHRINKING = {"minShrinkFactor": 1.1, "byteHeadroom": 0.95}
# Each version of the recipe, with the limits that DSH's routes are known to give it.
_RECIPES: list[tuple[str, dict[str, Any]]] = [
    *(("request-image-v6", {"encodedByteBudget": budget}) for budget in _BUDGETS),
    *(
        ("request-image-v7", {"maxImageBytes": hard, "imageTargetBytes": soft, "resize": _SHRINKING})
        for hard, soft in _HARD_AND_SOFT_LIMITS
    ),
]
_GLANCE = (16, 16)
# 6 levels of 255, as the root mean square of a glance's 32 * 32 values: a JPEG of small print differs by up to 5.
# Taking a look-alike's copy does little harm, since DSH makes it again.
_MOST_DIFFERENCE = 6 * 32


def sources(copies: Collection[Path], originals: Mapping[str, Path | None], wanted: Collection[str]) -> dict[Path, str]:
    """The id of each copy's image, at least where that is one of `wanted`. A missing original has no path."""
    size_of, glance = cache(_size), cache(_glance)

    def fitting(size: Size, ids: Collection[str]) -> list[str]:
        return [id for id in sorted(ids) if (shape := size_of(originals[id])) is None or _is_scaled(size, shape)]

    by_size = defaultdict(set)
    for path in copies:
        if size := _size(path):
            by_size[size].add(path)
    found: dict[Path, str] = {}
    for size, paths in by_size.items():
        found |= _by_name(paths, size, ours := fitting(size, wanted))
        if not (unnamed := paths - found.keys()) or not any(size_of(originals[id]) for id in ours):
            continue
        others = fitting(size, originals.keys() - wanted)
        # No name matched. DSH may have used other limits, or shrunk the copy again, so compare the pictures.
        for path in unnamed - _by_name(unnamed, size, others).keys():
            alike = _look_alikes(glance(path), {id: glance(originals[id]) for id in ours})
            if alike:
                found[path] = min(alike + _look_alikes(glance(path), {id: glance(originals[id]) for id in others}))[1]
    return found


def _by_name(copies: Collection[Path], size: Size, ids: Collection[str]) -> dict[Path, str]:
    owners = {name: id for id in ids for name in _names(id, *size)}
    return {path: owners[path.name] for path in copies if path.name in owners}


def _names(id: str, width: int, height: int) -> Iterator[str]:
    """A name hashes the size that the route asked for, which is as a rule the copy's own."""
    for off in (0, -1, 1):  # The encoder may round the short side the other way.
        across, down = (width, height + off) if width >= height else (width + off, height)
        for version, limits in _RECIPES:
            recipe = {"transformVersion": version, "attachmentId": id, "targetWidth": across, "targetHeight": down}
            yield sha256(jsonio.encode(recipe | limits | {"encoding": _ENCODING})).hexdigest()


def _look_alikes(copy: bytes | None, originals: Mapping[str, bytes | None]) -> list[tuple[float, str]]:
    differences = ((dist(copy, original), id) for id, original in originals.items() if copy and original)
    return [each for each in differences if each[0] <= _MOST_DIFFERENCE]


def _is_scaled(copy: Size, original: Size) -> bool:
    return abs(copy[0] * original[1] - copy[1] * original[0]) <= 2 * max(original)


def _size(path: Path | None) -> Size | None:
    from PIL import Image

    with suppress(OSError, ValueError, Image.DecompressionBombError):
        if path:
            with Image.open(os.fspath(path), formats=FORMATS) as image:
                return image.size
    return None


def _glance(path: Path | None) -> bytes | None:
    """The picture in so few pixels that resizing and encoding hardly change them. Hidden colours do not count."""
    from PIL import Image

    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        if path:
            with Image.open(os.fspath(path), formats=FORMATS) as image:
                return image.convert("RGBA").convert("RGBa").resize(_GLANCE, Image.Resampling.BILINEAR).tobytes()
    return None
