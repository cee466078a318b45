"""The shared files of DSH 0.1.1 that keep one entry per session. They reach hundreds of megabytes, so they stream."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from dshkeep.dsh.stamps import Stamp, stamp_of
from dshkeep.errors import Problem, cause_of

FILE_NAMES = ("session_projcache.json", "message_feedback.json")

_BLOCK = 1 << 20
_MAX_ENTRY = 128 << 20
_SPACE = re.compile(r"(?:\xef\xbb\xbf)?[ \t\r\n]*")
_decode_value = json.JSONDecoder().raw_decode


class Entry(NamedTuple):
    """The bytes from `start` to `end` are the entry's leading space, key and value, without a comma."""

    key: str
    start: int
    end: int


class Table(NamedTuple):
    """Where `tables.sessions` lies: its entries, and the offsets just inside its braces."""

    start: int
    end: int
    entries: list[Entry]


class _Cursor:
    """A sliding window on the file, as Latin-1 so that a character is a byte."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._text, self._at, self._base = file, "", 0, 0

    @property
    def offset(self) -> int:
        return self._base + self._at

    def _grow(self) -> bool:
        held = self._text[self._at :]
        if len(held) > _MAX_ENTRY:
            raise ValueError(f"the entry at byte {self.offset} is cut off, or longer than {_MAX_ENTRY >> 20} MiB")
        more = self._file.read(max(_BLOCK, len(held))).decode("latin-1")
        self._text, self._base, self._at = held + more, self.offset, 0
        return bool(more)

    def peek(self) -> str:
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._grow():
                return self._text[self._at : self._at + 1]

    def expect(self, characters: str) -> str:
        if not (found := self.peek()) or found not in characters:
            raise ValueError(f"expected one of {characters} at byte {self.offset}")
        self._at += 1
        return found

    def value(self) -> str:
        """Step over one JSON value and return its text."""
        self.peek()
        while True:
            try:
                end = _decode_value(self._text, self._at)[1]
            except ValueError:
                if not self._grow():
                    raise ValueError(f"the value at byte {self.offset} is not valid JSON") from None
            else:
                length = end - self._at
                # A number at the window's edge may go on.
                if end < len(self._text) or not self._grow():
                    self._at += length
                    return self._text[self._at - length : self._at]

    def keys(self) -> Iterator[tuple[str, int]]:
        """Each key of an object and where its entry starts. The caller steps over the value."""
        self.expect("{")
        start = self.offset
        if self.peek() == "}":
            self.expect("}")
            return
        while True:
            key = json.loads(self.value().encode("latin-1"))
            self.expect(":")
            yield key, start
            if self.expect(",}") == "}":
                return
            start = self.offset


def read_table(path: Path) -> Table | None:
    """None if the file is absent or has no session table."""
    try:
        return _read_table(path, stamp_of(path))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, RecursionError) as error:
        raise Problem("store-unreadable", path=str(path), cause=cause_of(error)) from None


@lru_cache(maxsize=len(FILE_NAMES))
def _read_table(path: Path, _version: Stamp) -> Table | None:
    with path.open("rb") as file:
        cursor = _Cursor(file)
        for wanted in ("tables", "sessions"):
            for key, _ in cursor.keys():  # noqa: SIM118
                if key == wanted:
                    break
                cursor.value()
            else:
                return None
        cursor.peek()
        start, entries = cursor.offset + 1, []
        for key, entry_start in cursor.keys():  # noqa: SIM118
            cursor.value()
            entries.append(Entry(key, entry_start, cursor.offset))
        return Table(start, entries[-1].end if entries else start, entries)


def read_span(file: BinaryIO, start: int, end: int | None = None) -> Iterator[bytes]:
    file.seek(start)
    while block := file.read(_BLOCK if end is None else min(_BLOCK, end - file.tell())):
        yield block


def rewritten(path: Path, table: Table, drop: Collection[str], add: Sequence[tuple[int, Path]]) -> Iterator[bytes]:
    """The file without the entries keyed `drop`, and with each saved entry in `add` at its index."""
    entries: list[Entry | Path] = [entry for entry in table.entries if entry.key not in drop]
    for index, saved in sorted(add):
        entries.insert(index, saved)
    with path.open("rb") as file:
        yield from read_span(file, 0, table.start)
        for index, entry in enumerate(entries):
            yield b"," if index else b""
            if isinstance(entry, Path):
                yield entry.read_bytes()
            else:
                yield from read_span(file, entry.start, entry.end)
        yield from read_span(file, table.end)
