"""The texts of a row that people see. What DSH logs several times is taken from one place only."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field

from dshkeep.dsh.log.rules import SENDER_PREFIX
from dshkeep.jsonio import Reader

Role = Literal["title", "prompt", "reply", "reasoning", "tool-input", "tool-output", "summary"]
_TYPE = b'{"type":"'
_SEEN = tuple(
    _TYPE + name + b'"'
    for name in (b"user/message", b"assistant/message", b"tool/call", b"tool/result", b"compaction/summary")
)
# DSH adds one of these blocks to every subagent's first prompt.
_BRIEFING = ('Your parent agent id is "', "Your final answer is delivered automatically")
# From the user, from a chat service, or from another agent.
_PROMPTS = ("user", "im", "agent-message")


class Text(NamedTuple):
    role: Role
    text: str
    turn: int | None
    """None if the row does not say."""


class _Message(Struct):
    content: Any = None


class _Data(Struct):
    """Streams and `meta` repeat the content, and are skipped unparsed."""

    turn: int | None = None
    source: Any = None
    content: Any = None
    message: _Message = field(default_factory=_Message)
    arguments: Any = None
    summary: Any = None


class _Row(Struct, rename="camel"):
    type: str
    data: _Data = field(default_factory=_Data)
    surface_op: Any = None


_read_row = Reader(_Row)
_read_any: Reader[object] = Reader(object)


def visible_texts(line: bytes) -> list[Text]:
    """Raises ValueError if the row cannot be read."""
    if line.startswith(_TYPE) and not line.startswith(_SEEN):
        return []
    row = _read_row(line)
    if isinstance(row.surface_op, dict):
        return []  # It replaces rows for the model alone; people still see those.
    return [Text(role, text, row.data.turn) for role, text in _texts(row.type, row.data) if text]


def _texts(kind: str, data: _Data) -> Iterator[tuple[Role, str]]:
    if kind == "user/message" and isinstance(data.source, dict) and data.source.get("kind") in _PROMPTS:
        for index, (role, text) in enumerate(_blocks(data.content, "prompt")):
            if not (text.startswith(_BRIEFING) if index else SENDER_PREFIX.fullmatch(text)):
                yield role, text
    elif kind == "assistant/message":
        yield from _blocks(data.message.content, "reply")
    elif kind == "tool/result":
        yield from _blocks(data.message.content, "tool-output")
    elif kind == "compaction/summary":
        yield from _blocks(data.summary, "summary")
    elif kind == "tool/call":
        yield "tool-input", _arguments(data.arguments)


def _blocks(content: object, role: Role) -> Iterator[tuple[Role, str]]:
    if isinstance(content, str):
        yield role, content
    if not isinstance(content, list):
        return
    for block in content:
        match block:
            case {"type": "text", "text": str(text)}:
                yield role, text
            case {"type": "reasoning", "text": str(text)}:
                yield "reasoning", text
            case {"type": "tool-result", "content": nested}:  # Before format 4.
                yield from _blocks(nested, role)
            case {"attachment": {"name": str(name)}}:
                yield role, name


def _arguments(arguments: object) -> str:
    """The values, one a line. A model may write arguments that are not JSON."""
    try:
        pending = [_read_any(arguments.encode(errors="surrogatepass")) if isinstance(arguments, str) else arguments]
    except ValueError:
        return str(arguments)
    values = []
    while pending:
        if isinstance(value := pending.pop(), dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)
        elif value is not None and not isinstance(value, bool):
            values.append(str(value))
    return "\n".join(values)
