"""DSH's own estimate of a message's tokens, which its context gauge and its compaction go by."""

from __future__ import annotations

from dshkeep import jsonio
from dshkeep.dsh.log.rows import Json

PROMPT_USAGE = ("inputTokens", "cacheReadTokens", "cacheWriteTokens")
REPLIES = ("assistant/message", "assistant/attempt")
_OVERHEAD = 4


def usage_of(reply: Json) -> Json | None:
    """What the provider counted for a request, from the data of a row in `REPLIES`."""
    chunks = (each["chunk"] for each in reversed(reply.get("stream", ())) if each.get("type") == "chunk")
    return reply.get("usage") or next((chunk["usage"] for chunk in chunks if chunk["type"] == "usage"), None)


def _of_text(text: str) -> int:
    units = len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
    return -(-units // 4)


def estimate(content: list[Json]) -> int:
    tokens = _OVERHEAD
    for block in content:
        if block["type"] in ("text", "reasoning"):
            tokens += _OVERHEAD + _of_text(block["text"])
        elif block["type"] == "tool-call":
            tokens += _OVERHEAD + _of_text(block["name"]) + _of_text(block["arguments"])
        else:
            tokens += _OVERHEAD + _of_text(jsonio.encode(block).decode())
    return tokens
