"""A log of any format as a stream of messages, forwards or backwards from any line."""

from __future__ import annotations

import os
import threading
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import FileIO
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from dshkeep import quickbytes
from dshkeep.dsh.log.messages import Message, messages_of
from dshkeep.dsh.log.rows import Envelope, envelopes_backwards, read_header, rows_of_type
from dshkeep.dsh.log.stretches import START, Place, stretches
from dshkeep.dsh.times import moment

_TURN_START = b'"turn/start"'
_TAIL = 4096
_NEAR = 8
_LOGS_REMEMBERED = 16
_LINE = attrgetter("line")


class Version(NamedTuple):
    """Tells a log that has only grown from one that was rewritten. The inode alone may be used again."""

    inode: int
    size: int
    tail: int

    @classmethod
    def of(cls, log: FileIO, size: int | None = None) -> Version:
        status = os.fstat(log.fileno())
        size = status.st_size if size is None else min(size, status.st_size)
        log.seek(max(0, size - _TAIL))
        return cls(status.st_ino, size, zlib.crc32(log.read(min(size, _TAIL))))

    def is_start_of(self, log: FileIO) -> bool:
        return self == Version.of(log, self.size)


class Said(NamedTuple):
    """The messages of one line. Lines are counted, since a damaged log's seqs may repeat."""

    line: int
    messages: list[Message]


class _Landmark(NamedTuple):
    place: Place
    line: int
    row: Envelope
    """The last row before it."""
    turn: int | None
    """The last turn that started before it."""


# Numbers only: no text of a conversation outlives a call.
_remembered: dict[str, tuple[Version, list[_Landmark]]] = {}
_remembering = threading.Lock()


class LogReader:
    """It leaves a landmark at each stretch that it passes, so that no later call has to start from the beginning."""

    def __init__(self, log: FileIO, *, saved_rows: bool = False) -> None:
        """`saved_rows`: the file is what a deletion of turns took, each row as it was and then as it became."""
        self._log, self._saved_rows = log, saved_rows
        self.version = Version.of(log)
        with _remembering:
            known = _remembered.pop(str(log.name), None)
            self._landmarks = (
                known[1] if known and known[0].is_start_of(log) else [_Landmark(START, 0, Envelope(""), None)]
            )
            _remembered[str(log.name)] = self.version, self._landmarks
            if len(_remembered) > _LOGS_REMEMBERED:
                del _remembered[next(iter(_remembered))]
        self._seed_length = 0
        with suppress(ValueError):
            self._seed_length = read_header(log).seed_length

    def forwards(self, line: int = 0) -> Iterator[Said]:
        landmark = self._landmarks[bisect_right(self._landmarks, line, key=_LINE) - 1]
        return (said for said in self._from(landmark) if said.line >= line)

    def backwards(self, line: int) -> Iterator[Said]:
        """What comes before `line`, nearest first."""
        self._reach(lambda landmark: landmark.line >= line)
        for index in reversed(range(bisect_left(self._landmarks, line, key=_LINE))):
            landmark = self._landmarks[index]
            yield from reversed(list(takewhile(lambda said: said.line < line, self._from(landmark))))  # noqa: B023
            line = landmark.line

    def line_of_seq(self, seq: int) -> int | None:
        """Of the first message at or after that row."""
        landmark = self._reach(lambda landmark: landmark.row.seq >= seq)
        return next((said.line for said in self._from(landmark) if said.messages[0].seq >= seq), None)

    def line_of_turn(self, turn: int) -> int | None:
        """Of the first message of that turn, or of a later one."""
        landmark = self._reach(lambda landmark: (landmark.turn or 0) >= turn)
        return next((said.line for said in self._from(landmark) if (said.messages[0].turn or 0) >= turn), None)

    def end(self) -> int:
        """The line after the last."""
        last = self._reach(lambda landmark: False)
        return max((at.line + quickbytes.count(chunk, b"\n") for at, chunk in self._stretches(last)), default=0)

    def last_turn(self) -> int:
        last = self._reach(lambda landmark: False)
        return max((_last_turn(chunk) or at.turn or 0 for at, chunk in self._stretches(last)), default=0)

    def ended_turns(self) -> set[int]:
        ends = (row for _, chunk in stretches(self._log) for row in rows_of_type(chunk, "turn/end"))
        return {turn for row in ends if isinstance(turn := row.data.get("turn"), int)}

    def _reach(self, is_past: Callable[[_Landmark], bool]) -> _Landmark:
        """The landmark before the first that `is_past`. The rows on the way are unpacked but not parsed."""
        if not any(map(is_past, self._landmarks)):
            any(is_past(landmark) for landmark, _ in self._stretches(self._landmarks[-1]))
        before = list(takewhile(lambda landmark: not is_past(landmark), self._landmarks))
        return before[-1] if before else self._landmarks[0]

    def _stretches(self, start: _Landmark) -> Iterator[tuple[_Landmark, bytes]]:
        _, line, row, turn = start
        for place, chunk in stretches(self._log, start.place):
            landmark = _Landmark(place, line, row, turn)
            with _remembering:
                if line > self._landmarks[-1].line:
                    self._landmarks.append(landmark)
            yield landmark, chunk
            line, row, turn = line + quickbytes.count(chunk, b"\n"), _last_row(chunk) or row, _last_turn(chunk) or turn

    def _from(self, start: _Landmark) -> Iterator[Said]:
        turn = start.turn
        for said in self._taken(start) if self._saved_rows else self._parsed(start):
            for message in said.messages:
                turn = message.turn = message.turn or turn
            if said.messages:
                yield said

    def _parsed(self, start: _Landmark) -> Iterator[Said]:
        """Every line, but only the first of several damaged ones. That takes the seq and time of the row before it."""
        # Format 0 says in its header where the inherited rows end, and not in the row that ends them.
        seed_end = b'{"type":"session/end-seed","seq":%d,' % self._seed_length if self._seed_length else None
        for landmark, chunk in self._stretches(start):
            lines, is_in_damage = chunk.split(b"\n")[:-1], False
            for index, line in enumerate(lines):
                if seed_end and line.startswith(seed_end):
                    line = line.replace(b'"data":{}', b'"data":{"inherited":true}')
                try:
                    messages, is_in_damage = messages_of(line) if line.strip() else [], False
                except ValueError:
                    if is_in_damage:
                        continue
                    row = _last_row(b"\n".join([*lines[max(0, index - _NEAR) : index], b""])) or landmark.row
                    messages, is_in_damage = [Message(row.seq, None, moment(row.time), "damage")], True
                yield Said(landmark.line + index, messages)

    def _taken(self, start: _Landmark) -> Iterator[Said]:
        """Rows that were only adjusted are saved too. What they still say was not deleted."""
        before: list[Message] = []
        for line, messages in self._parsed(start):
            if line and messages and messages[0].role == "damage":
                # From here on, a row as it was cannot be told from a row as it became.
                yield Said(line, messages)
                return
            if line % 2:
                before = messages
            elif before:
                yield Said(line - 1, [each for each in before if each.role == "turn" or each not in messages])


def _last_row(chunk: bytes) -> Envelope | None:
    return next((row for row in envelopes_backwards(chunk) if row.seq >= 0), None)


def _last_turn(chunk: bytes) -> int | None:
    end = len(chunk)
    while (at := chunk.rfind(_TURN_START, 0, end)) >= 0:
        end = chunk.rfind(b"\n", 0, at) + 1
        for row in rows_of_type(chunk[end : chunk.index(b"\n", at) + 1], "turn/start"):
            if isinstance(turn := row.data.get("turn"), int):
                return turn
    return None
