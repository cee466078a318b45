"""A carried home: a backup, or an export when it is unpacked. It is a DSH home, with a little more.

    dshkeep/carried.json            the record
    dshkeep/carried/<id>/spills/    spilled output, as it lay in the temp folder
    dshkeep/carried/<id>/scratch/   the files of the scratch folder

A *place* is a path inside it, with `/` between the names. A real place may be stored under another name.
"""

from __future__ import annotations

import hashlib
import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from msgspec import field

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.engine.records import Record, read_record

RECORD = "dshkeep/carried.json"
EXTRAS = "dshkeep/carried"
CACHES = "storages/session_projcache/sessions"
SPILLS, SCRATCH = "spills", "scratch"

_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"\\|?*\ud800-\udfff]|[. ]\Z')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|\Z)", re.IGNORECASE)
_LONGEST_NAME = 255


class Carried(Record):
    kind: Literal["export", "backup"]
    source: str
    """The `identity` of the home that it was made from."""
    made: int = 0
    names: dict[str, str] = field(default_factory=dict)
    """By the place where a file is stored, its real place, if the two differ."""
    redacted: bool = False


_read = jsonio.Reader(Carried)


def read_carried(root: Path) -> Carried | None:
    """None if the folder is not a carried home."""
    return read_record(root / RECORD, _read)


def identity(home: Home) -> str:
    """The same for one folder on one computer. It gives away the name of neither."""
    import platform

    where = f"{platform.node()}\0{os.path.normcase(os.path.realpath(home.root))}"
    return hashlib.sha256(os.fsencode(where)).hexdigest()[:16]


def extras_place(folder_name: str, kind: str) -> str:
    """`folder_name` is that of the session's folder, which is its id as DSH escapes it. `kind` is SPILLS or SCRATCH."""
    return f"{EXTRAS}/{folder_name}/{kind}"


class Names:
    """Gives each real place one that is valid, and unlike any other, on Windows, macOS, Linux and exFAT."""

    def __init__(self, earlier: Mapping[str, str] = {}) -> None:
        """`earlier` is `Carried.names` of a home that is being added to."""
        self.changed = dict(earlier)
        """For `Carried.names`."""
        self._stored = {real: stored for stored, real in earlier.items()}
        self._taken = set(map(_folded, earlier))
        self._folders: dict[str, str] = {}

    def stored(self, place: str) -> str:
        if (stored := self._stored.get(place)) is None:
            stored = self._stored[place] = self._choose(place)
            if stored != place:
                self.changed[stored] = place
        return stored

    def _choose(self, place: str) -> str:
        parent, slash, name = place.rpartition("/")
        if slash and parent not in self._folders:
            self._folders[parent] = self._choose(parent)
        start = self._folders[parent] + slash if slash else ""
        if parent == "sessions" and _is_valid(name):
            # DSH lists nothing if a project's folder is renamed. Two that differ in case can share one.
            return start + name
        chosen, attempt = name, 0
        while not _is_valid(chosen) or _folded(start + chosen) in self._taken:
            chosen, attempt = _substitute(name, attempt), attempt + 1
        self._taken.add(_folded(start + chosen))
        return start + chosen


def _is_valid(name: str) -> bool:
    return not (_FORBIDDEN.search(name) or _DEVICE.match(name)) and len(name.encode()) <= _LONGEST_NAME


def _substitute(name: str, attempt: int) -> str:
    """Still readable, and with its extension. The same every time, so that a backup finds it again."""
    mark = hashlib.sha256(f"{attempt}/{name}".encode(errors="surrogatepass")).hexdigest()[:8]
    stem, extension = os.path.splitext(_FORBIDDEN.sub("_", name))
    return f"{stem[:48].replace('.', '_')}~{mark}{extension[:12].rstrip('. ')}"


def _folded(place: str) -> str:
    return place.lower() if place.isascii() else unicodedata.normalize("NFD", place).upper().casefold()
