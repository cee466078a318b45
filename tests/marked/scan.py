"""Which markers lie in which file. It knows no format but zstd, zlib, and text cut into quoted pieces."""

import re
import zlib
from contextlib import suppress
from functools import lru_cache

import zstandard

HEAD = 14
"""A marker is known by this many characters, so that one which DSH has cut short still counts."""

_MARKER = re.compile(rb"zq[0-9][a-z0-9]{%d}" % (HEAD - 3))
_SEAM = re.compile(rb'\\*"(?:,\s*|\n)\\*"')
_ZSTD = re.compile(re.escape(b"\x28\xb5\x2f\xfd"))


def markers_in(text):
    """And a few that are none, where joining the pieces has put a stump before another word."""
    return {found.decode() for found in _MARKER.findall(text) + _MARKER.findall(_SEAM.sub(b"", text))}


@lru_cache(maxsize=1024)
def unpacked(raw):
    """The bytes themselves, and whatever can be unpacked from them, even between damaged stretches."""
    parts = [raw]
    for frame in _ZSTD.finditer(raw):
        with suppress(zstandard.ZstdError):
            parts.append(zstandard.ZstdDecompressor().decompressobj().decompress(raw[frame.start() :]))
    with suppress(zlib.error):
        parts.append(zlib.decompress(raw))
    return b"\n".join(parts)


@lru_cache(maxsize=1024)
def markers_of(name, raw):
    return frozenset(markers_in(name.encode() + b"\n" + unpacked(raw)))


def files_under(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file() and not path.is_symlink()}
