"""What a row says to a person. What DSH logs several times is taken from one place only."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct, field

from dshkeep.dsh.log import arguments
from dshkeep.dsh.log.rules import MARK, SENDER_PREFIX
from dshkeep.dsh.times import moment
from dshkeep.jsonio import Reader

MessageRole = Literal[
    "turn",  # A turn starts.
    "deleted",  # That turn was deleted.
    "prompt",
    "notice",  # From a job, a subagent, a schedule, a goal or a slash command.
    "reasoning",
    "reply",
    "tool-input",
    "tool-output",
    "subagent",  # One was started.
    "summary",
    "error",  # The turn ended early.
    "inherited",  # All that comes before was copied from another session.
    "damage",  # Something here cannot be read.
]

PROMPTS = frozenset({"user", "im", "agent-message"})
"""From the user, from a chat service, or from another agent."""
SPOKEN = PROMPTS | {"retry", "goal", "schedule", "user-question-reply", "subagent-settled", "tool-jobs"}
"""Kinds of message that start a turn, as opposed to the context that DSH adds to it."""
# DSH adds one of these blocks to every subagent's first prompt.
_BRIEFING = ('Your parent agent id is "', "Your final answer is delivered automatically")


class Attachment(Struct, gc=False):
    id: str
    name: str | None
    size: int | None
    is_image: bool


class Tool(Struct, gc=False):
    call: str | None
    """The id that an input shares with its output."""
    name: str | None = None
    """An output has it only if it is nested."""
    summary: str = ""
    """An input in one line."""
    parent: str | None = None
    """The call whose program made this one."""
    failed: bool = False


class Subagent(Struct, gc=False):
    id: str
    label: str | None


class Ending(Struct, gc=False):
    kind: str
    """DSH's word: `error`, `aborted`, `interrupted`, `max-tokens` or `blocked`."""
    code: str | None


class Message(Struct, gc=False):
    seq: int
    """Of its row, which may hold several messages."""
    turn: int | None
    """The last turn that has started."""
    time: datetime
    role: MessageRole
    text: str = ""
    source: str | None = None
    """Who sent a prompt or a notice, in DSH's word."""
    tool: Tool | None = None
    attachments: tuple[Attachment, ...] = ()
    subagent: Subagent | None = None
    error: Ending | None = None
    omitted: int = 0
    """How many characters a page has cut off the end of `text`."""


class _Body(Struct, rename="camel"):
    content: Any = None
    source: Any = None
    is_error: Any = None


class _Data(_Body):
    """Streams and `meta` repeat the content, and are skipped unparsed."""

    turn: int | None = None
    message: _Body = field(default_factory=_Body)
    name: Any = None
    arguments: Any = None
    args: Any = None
    call_id: Any = None
    sub_call_id: Any = None
    parent_call_id: Any = None
    summary: Any = None
    reason: Any = None
    child_id: Any = None
    label: Any = None
    inherited: Any = None
    mark: Any = field(default=None, name=MARK)


class _Row(Struct, rename="camel"):
    type: str
    seq: int = -1
    time: int = 0
    data: _Data = field(default_factory=_Data)
    surface_op: Any = None

    def says(self, role: MessageRole, text: str = "", **extras: Any) -> Message:
        return Message(self.seq, self.data.turn, moment(self.time), role, text, **extras)


class _Typed(Struct):
    type: str


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _member(value: object, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def _blocks(content: object) -> list[Any]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return content if isinstance(content, list) else []


def _said(row: _Row, role: MessageRole, blocks: list[Any], **extras: Any) -> list[Message]:
    """Neighbouring blocks of one role make one message."""
    runs: list[tuple[MessageRole, list[str], list[Attachment]]] = []
    for block in blocks:
        kind, text, attached = (_member(block, name) for name in ("type", "text", "attachment"))
        has_text = kind in ("text", "reasoning") and isinstance(text, str) and text
        if not has_text and not isinstance(attached, dict):
            continue
        own: MessageRole = "reasoning" if kind == "reasoning" else role
        if not runs or runs[-1][0] != own:
            runs.append((own, [], []))
        if has_text:
            runs[-1][1].append(text)
        else:
            id, name, size = _text(attached.get("attachmentId")), _text(attached.get("name")), attached.get("bytes")
            runs[-1][2].append(Attachment(id or "", name, size if isinstance(size, int) else None, kind == "image"))
    return [row.says(own, "\n\n".join(texts), attachments=tuple(files), **extras) for own, texts, files in runs]


def _turn_start(row: _Row) -> list[Message]:
    return [row.says("turn"), row.says("deleted")] if row.data.mark else [row.says("turn")]


def _turn_end(row: _Row) -> list[Message]:
    if (kind := _text(_member(row.data.reason, "kind"))) in (None, "completed"):
        return []
    error = _member(row.data.reason, "error") or row.data.reason
    text = _text(error) or _text(_member(error, "message")) or ""
    return [row.says("error", text, error=Ending(kind, _text(_member(error, "code"))))]


def _from_outside(row: _Row) -> list[Message]:
    source, blocks = row.data.source, _blocks(row.data.content)
    if (kind := _text(_member(source, "kind"))) in PROMPTS:
        return _said(row, "prompt", list(_without_framing(blocks)), source=kind)
    if kind not in SPOKEN:
        return []
    sender = _text(_member(source, "senderSessionId"))
    return _said(row, "notice", blocks, source=kind, subagent=Subagent(sender, None) if sender else None)


def _without_framing(blocks: list[Any]) -> Iterator[Any]:
    for index, block in enumerate(blocks):
        text = _text(_member(block, "text")) or ""
        if not (text.startswith(_BRIEFING) if index else SENDER_PREFIX.fullmatch(text)):
            yield block


def _command(row: _Row) -> list[Message]:
    return [row.says("notice", f"/{row.data.name} {(_text(row.data.args) or '').strip()}".rstrip(), source="command")]


def _tool_of(data: _Data) -> Tool:
    return Tool(_text(data.sub_call_id or data.call_id), _text(data.name), parent=_text(data.parent_call_id))


def _tool_input(row: _Row, spell: Callable[[object], str]) -> list[Message]:
    given, tool = arguments.parsed(row.data.arguments), _tool_of(row.data)
    tool.summary = arguments.in_one_line(given)
    return [row.says("tool-input", spell(given), tool=tool)]


def _tool_output(row: _Row) -> list[Message]:
    body, blocks = row.data.message, []
    tool = Tool(_text(_member(body.source, "callId")), failed=body.is_error is True)
    for block in _blocks(body.content):
        if _member(block, "type") == "tool-result":  # Before format 4.
            blocks += _blocks(block.get("content"))
            tool.failed |= block.get("isError") is True
        else:
            blocks.append(block)
    return _said(row, "tool-output", blocks, tool=tool) or [row.says("tool-output", tool=tool)]


def _nested_output(row: _Row) -> list[Message]:
    tool = _tool_of(row.data)
    tool.failed = row.data.is_error is True
    return _said(row, "tool-output", _blocks(row.data.content), tool=tool) or [row.says("tool-output", tool=tool)]


def _subagent(row: _Row) -> list[Message]:
    id = _text(row.data.child_id)
    return [row.says("subagent", subagent=Subagent(id, _text(row.data.label)))] if id else []


# Older formats call a nested call a "code dispatch".
_INPUTS = ("tool/call", "tool/ptc-dispatch-start", "tool/code-dispatch-start")
_OTHERS: dict[str, Callable[[_Row], list[Message]]] = {
    "turn/start": _turn_start,
    "turn/end": _turn_end,
    "user/message": _from_outside,
    "command/run": _command,
    "assistant/message": lambda row: _said(row, "reply", _blocks(row.data.message.content)),
    "tool/result": _tool_output,
    "tool/ptc-dispatch": _nested_output,
    "tool/code-dispatch": _nested_output,
    "subagent/catalog": _subagent,
    "compaction/summary": lambda row: _said(row, "summary", _blocks(row.data.summary)),
    "session/end-seed": lambda row: [row.says("inherited")] if row.data.inherited else [],
}
_TYPE = b'{"type":"'
_TYPES = (*_INPUTS, *_OTHERS)
_SEEN = tuple(b'%s%s"' % (_TYPE, name.encode()) for name in _TYPES)
_read_row = Reader(_Row)
_read_typed = Reader(_Typed)


def messages_of(line: bytes, spell: Callable[[object], str] = arguments.labelled) -> list[Message]:
    """`turn` is None where the row does not say. `spell` writes out a tool's arguments.

    Raises ValueError if the row cannot be read.
    """
    # DSH writes the type first, so only rows that another program wrote need to be parsed for it.
    if not (line.startswith(_SEEN) if line.startswith(_TYPE) else _read_typed(line).type in _TYPES):
        return []
    row = _read_row(line)
    if isinstance(row.surface_op, dict):
        return []  # It replaces rows for the model alone; people still see those.
    if row.type in _INPUTS:
        return _tool_input(row, spell)
    return _OTHERS[row.type](row) if row.type in _OTHERS else []
