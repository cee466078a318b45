"""From an id as typed to an id that exists. Typed text is only ever compared, never joined to a path."""

from __future__ import annotations

import codecs
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from dshkeep.dsh.home import id_of_folder
from dshkeep.errors import Problem

_PREFIX = "session-"
_SHORTEST = 8


def _bare(id: str) -> str:
    return id.lower().removeprefix(_PREFIX)


def _shared_length(one: str, other: str) -> int:
    length = 0
    while length < len(one) and one[length] == other[length : length + 1]:
        length += 1
    return length


def ids_in(piped: bytes) -> list[str]:
    """One a line. Windows' tools add a byte order mark, and some write UTF-16."""
    encoding = "utf-16" if piped.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    lines = piped.decode(encoding, "replace").replace("\ufeff", "").splitlines()
    return list(dict.fromkeys(filter(None, map(str.strip, lines))))


class Ids:
    def __init__(self, ids: Iterable[str], unknown: str = "unknown-id") -> None:
        self._ids = set(ids)
        self._unknown = unknown

    @cached_property
    def _by_bare(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for id in self._ids:
            ids[_bare(id)].append(id)
        return ids

    def resolve(self, typed: str) -> str:
        """A whole id or an unambiguous start of one, in any case, with or without `session-`."""
        text = typed.strip()
        if text in self._ids:
            return text
        wanted = _bare(id_of_folder(text))
        if not wanted.strip("./\\"):
            raise Problem("not-an-id", text=typed)
        matches = self._by_bare.get(wanted) or [
            id for bare, ids in self._by_bare.items() if bare.startswith(wanted) for id in ids
        ]
        if not matches:
            raise Problem(self._unknown, text=text)
        if len(matches) > 1:
            raise Problem("ambiguous-id", text=text, count=len(matches), candidates=sorted(matches)[:5])
        return matches[0]

    def shortened(self) -> dict[str, str]:
        """For each id, a short form that `resolve` takes back to it. Ids that are not UUIDs stay whole."""
        order = ["", *sorted(self._by_bare), ""]
        short: dict[str, str] = {}
        for before, bare, after in zip(order, order[1:], order[2:], strict=False):
            ids = self._by_bare[bare]
            shared = max(_shared_length(before, bare), _shared_length(bare, after))
            is_uuid = len(bare) == 36 and bare.count("-") == 4 and len(ids) == 1
            short |= {id: bare[: max(_SHORTEST, shared + 1)] if is_uuid else id for id in ids}
        return short
