"""Erasing a string from DSH's rows and JSON files. Only content changes: ids, types and keys never do."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from typing import Any

from dshkeep import quickbytes
from dshkeep.dsh import frames
from dshkeep.dsh.log import Json, read_json
from dshkeep.dsh.needle import Needle
from dshkeep.dsh.rules import is_unknown
from dshkeep.jsonio import as_node_writes

_STRUCTURE = frozenset(
    {"blockType", "cwd", "folder", "id", "key", "kind", "mediaType", "mode", "model", "parent", "parentSession"}
    | {"provider", "role", "session", "sha256", "slot", "status", "surfaceOp", "target", "type", "workspace"}
)
_FRAGMENT_LISTS, _FRAGMENTS = ("texts", "args"), ("text", "argumentsDelta")
# A reply that was cut off is stored in fragments alone, as is every reply of format 0 while it streams.
_ONLY_FRAGMENTS = (b'"assistant/attempt"', b'"assistant/chunk"', b'-chunks","seq0"')


class Eraser:
    """Counts as it goes."""

    def __init__(self, needle: Needle) -> None:
        self.needle = needle
        self.matches = 0
        self.rows = 0
        self.in_structure = False
        """Whether the string is part of an id, a type, a key or a path that DSH goes by."""

    def text(self, text: str) -> str:
        erased, count = self.needle.erase(text)
        self.matches += count
        return erased

    def value(self, value: Any, key: str = "", *, is_content: bool = False) -> Any:
        """`is_content` is for a tool's arguments, in which keys and ids are the user's text too."""
        if isinstance(value, str):
            if not is_content and (key in _STRUCTURE or key.endswith(("Id", "Ids"))):
                self.in_structure |= self.needle.is_whole_in(value)
                return value
            return self._arguments(value) if key == "arguments" else self.text(value)
        if isinstance(value, list):
            if key == "stream" and not is_content:
                self.fragments(value)
            return [self.value(each, key, is_content=is_content) for each in value]
        if not isinstance(value, dict):
            return value
        is_content |= key in ("arguments", "meta")
        self.in_structure |= not is_content and any(map(self.needle.is_whole_in, value))
        return {self.text(k) if is_content else k: self.value(v, k, is_content=is_content) for k, v in value.items()}

    def _arguments(self, text: str) -> str:
        """JSON in a string. It is stored twice, and DSH wants both the same, so equal text gives equal results."""
        if not self.needle.spans(text):
            return text
        with suppress(ValueError):
            text = as_node_writes(self.value(json.loads(text), is_content=True)).decode()
        return self.text(text)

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
            return self.value(row)
        # Which of its keys DSH goes by is unknown. A real id also stands in known rows, and is refused there.
        return {key: self.value(value, key, is_content=key == "data") for key, value in row.items()}

    def line(self, line: bytes) -> bytes:
        before = self.matches
        try:
            erased = as_node_writes(self._row(read_json(line)))
        except (ValueError, TypeError, AttributeError, RecursionError):
            erased = self.text(line.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        return erased if self.matches > before else line

    def changed_lines(self, log: FileIO) -> Iterator[tuple[int, bytes]]:
        """Each line that holds the string, erased, by its position: -1 is the header. `rows` is set at the end."""
        position, run = -1, list[tuple[int, bytes, Json]]()
        for chunk in frames.chunks(log):
            has_fragments = any(quickbytes.contains(chunk, marker) for marker in _ONLY_FRAGMENTS)
            if not (run or has_fragments or self.needle.may_be_in(chunk)):
                position += quickbytes.count(chunk, b"\n")
                continue
            for position, line in enumerate(chunk.split(b"\n")[:-1], position):  # noqa: B020
                if has_fragments and (row := _stream_row(line)):
                    run.append((position, line, row))
                    continue
                yield from self._run(run)
                is_suspect = self.needle.may_be_in(line) or (has_fragments and _ONLY_FRAGMENTS[0] in line)
                if is_suspect and (erased := self.line(line)) is not line:
                    yield position, erased
            position += 1
        yield from self._run(run)
        self.rows = position

    def _run(self, run: list[tuple[int, bytes, Json]]) -> Iterator[tuple[int, bytes]]:
        """Format 0 has a row for each fragment, or for a few."""
        if run:
            self.fragments([row["data"] for _, _, row in run])
            for position, line, row in run:
                if (erased := self.value(row)) != read_json(line):
                    yield position, as_node_writes(erased)
            run.clear()


def _stream_row(line: bytes) -> Json | None:
    if any(marker in line[:60] for marker in _ONLY_FRAGMENTS[1:]):
        with suppress(ValueError):
            return row if isinstance((row := read_json(line)).get("data"), dict) else None
    return None
