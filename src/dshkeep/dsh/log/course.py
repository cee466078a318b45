"""The course that a conversation took, by which two copies of it are compared.

Only the times and ids of turns, prompts and replies count. Viewing, migrating, moving and erasing change none of them.
"""

from __future__ import annotations

import re
from io import FileIO
from typing import Any

from msgspec import Struct, field

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import rows_of_type
from dshkeep.dsh.log.rules import MARK
from dshkeep.jsonio import Reader

STEP_TYPES = ("turn/start", "assistant/message")
"""There are more of these rows whenever the conversation has gone on."""
_TYPES = re.compile(rb'"(?:turn/start|user/message|assistant/message)"')


class Turn(Struct, array_like=True, gc=False):
    started: int
    is_deleted: bool
    messages: list[tuple[int, str | None]]
    """The time and id of each prompt and reply. Older formats may have no id."""


Course = list[Turn]


class _Source(Struct, gc=False):
    kind: Any = None


class _Message(Struct, gc=False):
    id: str | None = None


class _Data(_Message, gc=False):
    source: _Source | None = None
    message: _Message | None = None
    mark: Any = field(default=None, name=MARK)


class _Row(Struct, gc=False):
    type: str
    time: int = 0
    data: Any = None


class _Step(_Row, gc=False):
    data: _Data = field(default_factory=_Data)


_read_step, _read_row = Reader(_Step), Reader(_Row)


def read_course(path: str) -> Course:
    """Raises ValueError for a damaged log."""
    course: Course = []
    with FileIO(path) as log:
        for chunk in frames.chunks(log):
            end = 0
            while found := _TYPES.search(chunk, end):
                end = chunk.index(b"\n", found.start())
                _take(course, chunk[chunk.rfind(b"\n", 0, found.start()) + 1 : end])
    return course


def _take(course: Course, line: bytes) -> None:
    try:
        row = _read_step(line)
    except ValueError:
        if _TYPES.fullmatch(f'"{_read_row(line).type}"'.encode()):
            raise
        return  # Another kind of row, which only mentions one of these.
    if row.type == "turn/start":
        course.append(Turn(row.time, row.data.mark == "deleted", []))
    elif course and not course[-1].is_deleted:
        if row.type == "assistant/message":
            course[-1].messages.append((row.time, (row.data.message or row.data).id))
        elif row.type == "user/message" and row.data.source and row.data.source.kind == "user":
            course[-1].messages.append((row.time, row.data.id))


def count_steps(path: str) -> int:
    with FileIO(path) as log:
        return sum(len(rows_of_type(chunk, kind)) for chunk in frames.chunks(log) for kind in STEP_TYPES)


def _holds_turn(turn: Turn, other: Turn) -> bool:
    if turn.started != other.started or turn.is_deleted or other.is_deleted:
        return turn.started == other.started
    pairs = zip(turn.messages, other.messages, strict=False)
    is_alike = (one[0] == two[0] and (one[1] == two[1] or None in (one[1], two[1])) for one, two in pairs)
    return len(turn.messages) >= len(other.messages) and all(is_alike)


def holds(course: Course, other: Course) -> bool:
    """Whether `course` went the same way as `other`, and at least as far. A deleted turn counts as it was."""
    return len(course) >= len(other) and all(map(_holds_turn, course, other))


def deleted_turns(course: Course) -> set[tuple[int, int]]:
    """The place and the time of each."""
    return {(at, turn.started) for at, turn in enumerate(course) if turn.is_deleted}


def whole_turns(course: Course) -> set[tuple[int, int]]:
    return {(at, turn.started) for at, turn in enumerate(course) if not turn.is_deleted}


def parting(course: Course, other: Course) -> tuple[int, int]:
    """The place of the first turn of `course` that `other` does not have as it is, and the time when they part."""
    for at, turn in enumerate(course):
        if at == len(other) or turn.started != other[at].started or turn.is_deleted != other[at].is_deleted:
            return at, turn.started
        if not _holds_turn(other[at], turn):
            theirs = {time for time, _ in other[at].messages}
            return at, next((time for time, _ in turn.messages if time not in theirs), turn.started)
    return len(course), 0
