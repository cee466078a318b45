"""Which stored image a resized copy was made from. DSH records that nowhere, but hashes it into the copy's name."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import sha256
from heapq import merge
from math import dist, inf
from pathlib import Path
from typing import Any, NamedTuple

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
_ROUNDING = 1e-6


def sources(copies: Collection[Path], originals: Mapping[str, Path | None], wanted: Collection[str]) -> dict[Path, str]:
    """The id of each copy's image, at least where that is one of `wanted`. A missing original has no path."""
    size_of, look = cache(_size), cache(_look)

    @cache
    def shapes(of_wanted: bool) -> _Shapes:
        return _Shapes({id: size_of(originals[id]) for id in (wanted if of_wanted else originals.keys() - wanted)})

    @lru_cache(maxsize=2)
    def gallery(ids: frozenset[str]) -> _Gallery:
        return _Gallery({id: look(originals[id]) for id in ids})

    by_size = defaultdict(set)
    for path in copies:
        if size := _size(path):
            by_size[size].add(path)
    found: dict[Path, str] = {}
    for size, paths in by_size.items():
        found |= (named := _by_name(paths, size, ours := shapes(True).fitting(size)))
        if not (unnamed := paths - named.keys()) or not any(size_of(originals[id]) for id in ours):
            continue
        others = shapes(False).fitting(size)
        # No name matched. DSH may have used other limits, or shrunk the copy again, so compare the pictures.
        for path in unnamed - _by_name(unnamed, size, others).keys():
            if alike := gallery(ours).nearest(look(path)):
                found[path] = min(alike, gallery(others).nearest(look(path)) or alike)[1]
    return found


class _Shapes:
    """Images in the order of their proportions, so that a copy is compared only with those that could be its source."""

    def __init__(self, sizes: Mapping[str, Size | None]) -> None:
        self._unknown = frozenset(id for id, size in sizes.items() if not size)
        self._known = sorted((size[0] / size[1], id, size) for id, size in sizes.items() if size)

    def fitting(self, copy: Size) -> frozenset[str]:
        # A little wider than what `_is_scaled` accepts, which is two pixels on either side.
        (width, height), slack = copy, 3
        low, high = (width - slack) / (height + slack), (width + slack) / (height - slack) if height > slack else inf
        near = self._known[bisect_left(self._known, (low,)) : bisect_left(self._known, (high,))]
        return self._unknown.union(id for _, id, size in near if _is_scaled(copy, size))


def _by_name(copies: Collection[Path], size: Size, ids: Collection[str]) -> dict[Path, str]:
    unnamed, found = {path.name: path for path in copies}, {}
    for before, after in _recipes(*size):
        if not (unnamed and ids):
            break
        for id in ids:
            if path := unnamed.pop(sha256(before + id.encode() + after).hexdigest(), None):
                found[path] = id
    return found


def usual_name(id: str, size: Size) -> str:
    before, after = next(_recipes(*size))
    return sha256(before + id.encode() + after).hexdigest()


def _recipes(width: int, height: int) -> Iterator[tuple[bytes, bytes]]:
    """What is hashed before and after the image's id. The size asked for is as a rule the copy's own."""
    for off in (0, -1, 1):  # The encoder may round the short side the other way.
        across, down = (width, height + off) if width >= height else (width + off, height)
        for version, limits in _RECIPES:
            recipe = {"transformVersion": version, "attachmentId": "@", "targetWidth": across, "targetHeight": down}
            before, _, after = jsonio.encode(recipe | limits | {"encoding": _ENCODING}).partition(b"@")
            yield before, after


class _Look(NamedTuple):
    """A glance, and two summaries of it. Summaries never differ by more than their glances do, and compare sooner."""

    brightness: float
    outline: tuple[float, ...]
    glance: bytes


class _Gallery:
    def __init__(self, looks: Mapping[str, _Look | None]) -> None:
        self._looks = sorted((look.brightness, id, look) for id, look in looks.items() if look)

    def nearest(self, copy: _Look | None) -> tuple[float, str] | None:
        """The difference and the id of the best look-alike. It looks outwards from the copy's own brightness."""
        if not copy:
            return None
        best, limit, looks = None, float(_MOST_DIFFERENCE), self._looks
        start = bisect_left(looks, (copy.brightness,))
        brighter, darker = (map(looks.__getitem__, side) for side in (range(start, len(looks)), range(start)[::-1]))
        for brightness, id, look in merge(brighter, darker, key=lambda each: abs(each[0] - copy.brightness)):
            if abs(brightness - copy.brightness) > limit + _ROUNDING:
                break
            if dist(copy.outline, look.outline) <= limit + _ROUNDING:
                difference = dist(copy.glance, look.glance)
                if difference <= limit and (best is None or (difference, id) < best):
                    best, limit = (difference, id), difference
        return best


def _look(path: Path | None) -> _Look | None:
    if not (glance := _glance(path)):
        return None
    # The four channels of each quarter. A sum of n values is divided by the root of n to keep distances in scale.
    quarters = (glance[start : start + 256] for start in range(0, len(glance), 256))
    outline = tuple(sum(quarter[channel::4]) / 8 for quarter in quarters for channel in range(4))
    return _Look(sum(glance) / 32, outline, glance)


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
