"""The texts of a row that are worth looking for: its messages, without the context that DSH adds or only repeats."""

from __future__ import annotations

from typing import Literal, NamedTuple

from dshkeep.dsh.log import arguments
from dshkeep.dsh.log.messages import messages_of

Role = Literal["title", "prompt", "reply", "reasoning", "tool-input", "tool-output", "summary", "notice", "error"]


class Text(NamedTuple):
    role: Role
    text: str
    turn: int | None
    """None if the row does not say."""
    seq: int | None = None
    """None for a title."""


def visible_texts(line: bytes) -> list[Text]:
    """Raises ValueError if the row cannot be read."""
    texts = []
    for message in messages_of(line, arguments.values):
        match message.role:
            case "notice" if message.source == "subagent-settled":
                pass  # It repeats the subagent's last reply.
            case (
                "prompt" | "reply" | "reasoning" | "tool-input" | "tool-output" | "summary" | "notice" | "error" as role
            ):
                code = message.error.code if message.error else None
                said = (message.text, code, *(each.name for each in message.attachments))
                texts += [Text(role, text, message.turn, message.seq) for text in said if text]
    return texts
