"""The vocabulary of log format 4, and the way a broken rule is reported."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from dshkeep.dsh.log.rows import Json

MOST_ROWS = 2_000_000
"""For an edit or a repair, which holds something of every row."""
TOO_MANY_ROWS = f"it has more than {MOST_ROWS:,} rows"

MESSAGE_ROLES = {
    "system/message": "system",
    "developer/message": "developer",
    "user/message": "user",
    "assistant/message": "assistant",
    "tool/result": "tool",
}

KNOWN_TYPES = frozenset(
    f"{family}/{name}"
    for family, names in {
        "agent": "inbox/spliced",
        "agent-preset": "selected",
        "approval": "asked decided policy",
        "assistant": "attempt message",
        "command": "done run",
        "compaction": "end prune start summary",
        "deliverables": "presented",
        "developer": "message",
        "feedback": "message-delete message-put record",
        "goal": "change",
        "hook": "invoked result",
        "image": "offload",
        "job": "registered settled",
        "llm": "retry retry-started",
        "model": "selection",
        "permission": "preset",
        "plan": "mode",
        "request": "context header",
        "sandbox": "mode",
        "schedule": "change",
        "session": "end-seed title title-llm-request",
        "session-log-deepseek": "delivery-accepted",
        "step": "end start",
        "subagent": "catalog descriptor model-selection-policy",
        "system": "message",
        "team": "member message/delivered message/queued task",
        "todo": "write",
        "tool": "call ptc-dispatch ptc-dispatch-start result",
        "tool-workflow": "agent-end agent-start run-end run-start",
        "turn": "end start",
        "user": "message",
        "web": "deepseek-search-llm-request",
        "working-directory": "change",
        "workspace": "changes",
    }.items()
    for name in names.split()
)


SETTING_TYPES = frozenset({"team/mode", "workspace-root/change"})
"""Rows of DSH 0.2.2 and 0.2.3 that only change a setting. They hold no conversation and cite no other row."""
NEWER_TYPES = SETTING_TYPES | {"action-cards/decision"}
"""What those releases added to format 4. DSH 0.2.1 refuses a log that has one."""
FILLER = "plugin:dshkeep/"
MARK = "dshkeep"
"""This key in a `turn/start` row says that the turn was deleted. DSH ignores it; the page hides the turn."""

SENDER_PREFIX = re.compile(r"Agent .{1,200} sent a message: ")
"""The block that DSH puts before one agent's words to another. Since 0.2.2, a subagent's task arrives that way."""


def is_unknown(kind: str) -> bool:
    return kind not in KNOWN_TYPES and not kind.startswith(FILLER)


def is_on_surface(row: Json) -> bool:
    """Whether the model sees the row: a message, or a newer DSH's row that says so."""
    return row["type"] in MESSAGE_ROLES or ("surfaceOp" in row and "ignorable" not in row)


class Broken(ValueError):
    """A row breaks one of DSH's rules. The message names the rule."""


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise Broken(otherwise)


def message_of(row: Json) -> Json:
    message: Json = row["data"] if row["type"] == "user/message" else row["data"]["message"]
    return message


def expanded(seqs: Iterable[Any], below: int) -> Iterator[int]:
    """`sourceEventSeqs` with its inclusive ranges written out."""
    for entry in seqs:
        first, last = entry if isinstance(entry, list) else (entry, entry)
        need(0 <= first <= last < below, "the row cites a later one")
        yield from range(first, last + 1)
