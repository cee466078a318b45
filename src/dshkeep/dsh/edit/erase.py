"""Erasing a string from DSH's rows and JSON files. Only content changes: ids, types and keys never do.

The one exception is an upload's id, which is the hash of its content.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from typing import Any, NamedTuple

from msgspec import Struct

from dshkeep import quickbytes
from dshkeep.dsh.edit.needle import Needle
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import Json, read_json
from dshkeep.dsh.log.rules import is_unknown
from dshkeep.jsonio import as_node_writes

_STRUCTURE = frozenset(
    {"blockType", "cwd", "folder", "id", "key", "kind", "mediaType", "mode", "model", "parent", "parentSession"}
    | {"provider", "role", "session", "sha256", "slot", "status", "surfaceOp", "target", "type", "workspace"}
)
_FRAGMENT_LISTS, _FRAGMENTS = ("texts", "args"), ("text", "argumentsDelta")
# A reply that was cut off is stored in fragments alone, as is every reply of format 0 while it streams.
_ATTEMPT, _STREAM_ROWS = b'"assistant/attempt"', (b'"assistant/chunk"', b'"seq0"')
_AFTER_A_STREAM = (b'"assistant/message"', b'"step/', b'"turn/')
_TITLE = "session/title"
_UPLOAD = (b'"attachmentId":"', b'"type":"file"')
_HASH = re.compile(r"(?:[0-9a-f]{2}(/|\\+))?([0-9a-f]{64})")


class Content(NamedTuple):
    sha256: str
    size: int


class Terms(Struct, frozen=True):
    """What an erase looks for."""

    needle: Needle
    uploads: tuple[tuple[str, Content | None], ...] = ()
    """The hash of each upload that holds the string, and its content once cleaned, if that differs."""
    holders: frozenset[str] = frozenset()
    """The sessions whose logs hold the string. Their titles and previews may end in a short piece of it."""


class Changed(NamedTuple):
    position: int
    """The row's place in the log, or -1 for the header."""
    line: bytes
    is_fragment: bool = False
    """Whether it could not be erased without its neighbours."""


class Eraser:
    """For one file, of the session `owner` if it has one. Counts as it goes."""

    def __init__(self, terms: Terms, owner: str | None = None) -> None:
        self.terms, self.owner, self.needle = terms, owner, terms.needle
        self.is_holder = owner in terms.holders
        self._uploads = dict(terms.uploads)
        self._markers = [sha256.encode() for sha256 in self._uploads] + [f'"{_TITLE}"'.encode()] * self.is_holder
        self.matches = 0
        self.followed = 0
        """How often the hash of an upload was replaced."""
        self.cited: set[str] = set()
        """The hashes of `terms.uploads` that were seen."""
        self.contexts = set[str]() if self.needle.is_ordinary else None
        self.rows = 0
        self.has_uploads = False
        """Whether the log cites any upload."""
        self.in_structure = False
        """Whether the string is part of an id, a type, a key or a path that DSH goes by."""

    def may_change(self, data: bytes) -> bool:
        return self.needle.may_be_in(data) or any(quickbytes.contains(data, marker) for marker in self._markers)

    def text(self, text: str, *, is_preview: bool = False) -> str:
        erased, count = self.needle.erase(text, self.contexts, is_preview=is_preview)
        self.matches += count
        return self._following(erased)

    def _following(self, text: str) -> str:
        return _HASH.sub(self._new_hash, text) if any(sha256 in text for sha256 in self._uploads) else text

    def _new_hash(self, found: re.Match[str]) -> str:
        """In a path, the folder before a hash is named after its first two digits."""
        separator, old = found.groups()
        self.cited.update([old] if old in self._uploads else [])
        if (new := self._uploads.get(old)) is None:
            return found[0]
        self.followed += 1
        return f"{new.sha256[:2]}{separator}{new.sha256}" if separator else new.sha256

    def value(self, value: Any, key: str = "", *, is_content: bool = False, is_preview: bool = False) -> Any:
        """`is_content` is for a tool's arguments, in which keys and ids are the user's text too."""
        if isinstance(value, str):
            if not is_content and (key in _STRUCTURE or key.endswith(("Id", "Ids"))):
                self.in_structure |= self.needle.is_whole_in(value)
                return self._following(value) if key == "attachmentId" else value
            return self._arguments(value) if key == "arguments" else self.text(value, is_preview=is_preview)
        if isinstance(value, list):
            if key == "stream" and not is_content:
                self.fragments(value)
            elif key == "lines":
                self._lines(value)
            return [self.value(each, key, is_content=is_content, is_preview=is_preview) for each in value]
        if not isinstance(value, dict):
            return value
        is_content |= key in ("arguments", "meta")
        is_preview |= key in self.terms.holders
        self.in_structure |= not is_content and any(map(self.needle.is_whole_in, value))
        if "bytes" in value and (new := self._uploads.get(str(value.get("attachmentId")).removeprefix("sha256:"))):
            value = value | {"bytes": new.size}
        return {
            self.text(k) if is_content else k: self.value(v, k, is_content=is_content, is_preview=is_preview)
            for k, v in value.items()
        }

    def _arguments(self, text: str) -> str:
        """JSON in a string. It is stored twice, and DSH wants both the same, so equal text gives equal results."""
        if self.needle.spans(text):
            with suppress(ValueError):
                text = as_node_writes(self.value(json.loads(text), is_content=True)).decode()
        return self.text(text)

    def _lines(self, lines: list[Any]) -> None:
        """The lines of a file that was read. In a spilled transcript, a match runs over two of them."""
        is_shown = all(isinstance(each, dict) and isinstance(each.get("text"), str) for each in lines)
        if is_shown and '"\n"' in (joined := "\n".join(each["text"] for each in lines)):
            erased = self.text(joined)
            for each, text in zip(lines, [*erased.split("\n"), *[""] * len(lines)], strict=False):
                each["text"] = each["text"] if erased == joined else text

    def fragments(self, entries: list[Json]) -> None:
        """Join each streamed block to match it. If it changes, its first fragment takes all the text."""
        blocks: dict[object, list[tuple[Any, Any]]] = defaultdict(list)
        for entry in entries:
            chunk = entry.get("chunk", entry)
            blocks[chunk.get("index")] += [
                (chunk[key], at) for key in _FRAGMENT_LISTS for at in range(len(chunk.get(key, ())))
            ]
            blocks[chunk.get("index")] += [(chunk, key) for key in _FRAGMENTS if isinstance(chunk.get(key), str)]
        for slots in blocks.values():
            joined = "".join(owner[key] for owner, key in slots)
            if (erased := self._arguments(joined) if joined.startswith("{") else self.text(joined)) != joined:
                for owner, key in slots:
                    owner[key], erased = erased, ""

    def _row(self, row: Json) -> Any:
        if "data" not in row or not is_unknown(row.get("type", "")):
            return self.value(row, is_preview=self.is_holder and row.get("type") == _TITLE)
        # We cannot tell this row's ids from its text. A real id is also in rows that we know, and is refused there.
        return {key: self.value(value, key, is_content=key == "data") for key, value in row.items()}

    def line(self, line: bytes) -> bytes:
        before = self.matches + self.followed
        try:
            erased = as_node_writes(self._row(read_json(line)))
        except (ValueError, TypeError, AttributeError, RecursionError):
            erased = self.text(line.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        return erased if self.matches + self.followed > before else line

    def changed_lines(self, log: FileIO) -> Iterator[Changed]:
        """Each line that holds the string, erased. `rows` is set at the end."""
        position, run = -1, list[tuple[int, bytes, Json]]()
        for chunk in frames.chunks(log):
            self.has_uploads = self.has_uploads or all(quickbytes.contains(chunk, marker) for marker in _UPLOAD)
            has_fragments = any(quickbytes.contains(chunk, marker) for marker in (_ATTEMPT, *_STREAM_ROWS))
            if not (run or has_fragments or self.may_change(chunk)):
                position += quickbytes.count(chunk, b"\n")
                continue
            for position, line in enumerate(chunk.split(b"\n")[:-1], position):  # noqa: B020
                if has_fragments and (row := _stream_row(line)):
                    run.append((position, line, row))
                    continue
                # Other rows, such as a title, can land in the middle of a stream.
                if run and any(marker in line for marker in _AFTER_A_STREAM):
                    yield from self._run(run)
                is_suspect = self.may_change(line) or (has_fragments and _ATTEMPT in line)
                if is_suspect and (erased := self.line(line)) is not line:
                    yield Changed(position, erased)
            position += 1
        yield from self._run(run)
        self.rows = position

    def _run(self, run: list[tuple[int, bytes, Json]]) -> Iterator[Changed]:
        """Format 0 has a row for each fragment, or for a few."""
        self.fragments([row["data"] for _, _, row in run])
        for position, line, row in run:
            if (erased := self.value(row)) != read_json(line):
                yield Changed(position, as_node_writes(erased), is_fragment=True)
        run.clear()


def _stream_row(line: bytes) -> Json | None:
    if any(marker in line for marker in _STREAM_ROWS):
        with suppress(ValueError):
            row = read_json(line)
            if (row.get("type") == "assistant/chunk" or "seq0" in row) and isinstance(row.get("data"), dict):
                return row
    return None
