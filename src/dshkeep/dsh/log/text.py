"""The texts of a row that are worth looking for: its messages, without what DSH itself says or only repeats."""

from __future__ import annotations

from typing import Literal, NamedTuple

from dshkeep.dsh.log import arguments
from dshkeep.dsh.log.messages import messages_of

Role = Literal["title", "prompt", "reply", "reasoning", "tool-input", "tool-output", "summary"]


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
            case "prompt" | "reply" | "reasoning" | "tool-input" | "tool-output" | "summary" as role:
                said = (message.text, *(each.name for each in message.attachments))
                texts += [Text(role, text, message.turn, message.seq) for text in said if text]
    return texts
