"""The vocabulary of log format 4, and the way a broken rule is reported."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from dshkeep.dsh.log import Json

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
