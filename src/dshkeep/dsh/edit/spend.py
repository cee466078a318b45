"""Keeping a session's spend totals through a deletion of turns, while its context gauge follows the edit.

DSH derives both from the usage recorded with each reply: the totals are the sum, and the gauge shows the newest. So a
deleted reply stays as a blank with its usage, and what the newest loses is added to an earlier one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from dshkeep.dsh.edit.draft import Draft, context_tokens
from dshkeep.dsh.log.outline import Node
from dshkeep.dsh.log.rows import Json, read_json
from dshkeep.dsh.log.tokens import PROMPT_USAGE, REPLIES, usage_of
from dshkeep.jsonio import as_node_writes

_TOTAL = "totalTokens"


def blank_replies(draft: Draft, rows: Iterable[Node]) -> None:
    """Leave one blank reply in each step. DSH sends none to the model, and shows a step without one as failed."""
    for step in _steps(rows):
        replies = [node for node in step if node.type in REPLIES]
        usage = _spent_in(step)
        if replies and (usage or replies[-1].type == "assistant/message"):
            _blank(draft, replies.pop(), usage)
        for node in replies:
            draft.fill(node.seq)


def _steps(rows: Iterable[Node]) -> Iterator[list[Node]]:
    step: list[Node] = []
    for node in rows:
        if node.type == "step/start":
            yield step
            step = []
        step.append(node)
    yield step


def _spent_in(step: list[Node]) -> Json:
    """As DSH counts: a later figure replaces an earlier one, unless the request was sent again in between."""
    requests: list[Json] = [{}]
    for node in step:
        if node.type == "llm/retry-started":
            requests.append({})
        elif node.type in REPLIES:
            requests[-1] = node.data["usage"] or requests[-1]
    spent = Counter[str]()
    for usage in requests:
        spent.update(_counts(usage))
    return dict(spent)


def _counts(usage: Json | None) -> dict[str, int]:
    return {key: value for key, value in (usage or {}).items() if isinstance(value, int)}


def _blank(draft: Draft, reply: Node, usage: Json) -> None:
    def blank(row: Json) -> None:
        old = row["data"]
        data = row["data"] = {"turn": old["turn"], "step": old["step"]}
        if reply.type == "assistant/attempt":
            data["stream"] = [{"type": "chunk", "time": row["time"], "chunk": {"type": "usage", "usage": dict(usage)}}]
            return
        message = old["message"]
        source = {key: value for key, value in message["source"].items() if key in ("kind", "provider", "model")}
        data["message"] = {"role": "assistant", "content": [], "source": source, "id": message["id"]}
        data |= {"usage": dict(usage), "stream": []} if usage else {"stream": []}

    draft.patch(reply.seq, blank, scrubs=True, tokens=0, is_blank=True, data=reply.data | {"usage": usage, "text": ""})


class Correction(Struct, frozen=True, omit_defaults=True):
    """What to add to one reply's recorded usage."""

    seq: int
    tokens: dict[str, int]
    optional: tuple[str, ...] = ()
    """The counts that the reply did not have at first. They are left out when they come to nothing."""

    def apply(self, row: Json) -> None:
        usage = usage_of(row["data"])
        assert usage
        for key, change in self.tokens.items():
            usage[key] = usage.get(key, 0) + change
            if key in self.optional and not usage[key]:
                del usage[key]


class _Ledger:
    """The usage of each reply that has any, oldest first, while tokens are moved between them."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.replies = [node for node in nodes if node.type in REPLIES and node.data["usage"]]
        self.usage = {node.seq: Counter(_counts(node.data["usage"])) for node in self.replies}
        # A later reply in its step may replace an attempt's figure in the totals, so attempts carry nothing.
        carriers = [node for node in self.replies[:-1] if node.type == "assistant/message"]
        # Blanks come first, so that the turns which stay keep their own figures where possible.
        self._carriers = [node.seq for node in sorted(carriers, key=lambda node: not node.is_blank)]

    def shift(self, seq: int, key: str, tokens: int) -> int:
        """Add to a count, which stops at zero. Returns what was added."""
        tokens = max(tokens, -self.usage[seq][key])
        self.usage[seq][key] += tokens
        return tokens

    def spread(self, key: str, tokens: int) -> int:
        """Add to the replies before the newest. Returns what was added."""
        left = tokens
        for seq in self._carriers:
            left -= self.shift(seq, key, left)
        return tokens - left

    def corrections(self, optional: dict[int, tuple[str, ...]]) -> list[Correction]:
        """Newest first."""
        found = []
        for node in reversed(self.replies):
            old, new = node.data["usage"], self.usage[node.seq]
            if tokens := {key: change for key in PROMPT_USAGE if (change := new[key] - old.get(key, 0))}:
                tokens |= {_TOTAL: sum(tokens.values())} if _TOTAL in old else {}
                lacking = tuple(key for key in tokens if key not in old)
                found.append(Correction(node.seq, tokens, optional.get(node.seq, lacking)))
        return found


def usage_corrections(draft: Draft) -> list[Correction]:
    """They bring the gauge to the edited context's size, and add up to nothing. A session's only reply gets none."""
    ledger, before = _Ledger(draft.nodes), _Ledger(draft.outline.nodes)
    if not ledger.replies:
        return []
    newest = ledger.replies[-1].seq
    left = context_tokens(draft.nodes[:newest]) - context_tokens(draft.outline.nodes[:newest])
    # A blank also holds the usage of its step's earlier requests, which is no part of the context.
    left += sum(before.usage[before.replies[-1].seq][key] - ledger.usage[newest][key] for key in PROMPT_USAGE)
    for key in PROMPT_USAGE:
        moved = -ledger.spread(key, -max(left, -ledger.usage[newest][key]))
        left -= ledger.shift(newest, key, moved)
    return ledger.corrections({})


def taken_back(nodes: Sequence[Node], corrections: Sequence[Correction]) -> list[Correction]:
    """What reverses `corrections`. If a later edit has moved those tokens on, they are taken from other replies."""
    ledger = _Ledger(nodes)
    for correction in (each for each in corrections if each.seq in ledger.usage):
        ledger.usage[correction.seq].subtract(correction.tokens)
    for key in PROMPT_USAGE:
        owed = sum(ledger.shift(seq, key, 0) for seq in ledger.usage)
        owed += ledger.spread(key, -owed)
        if owed:
            ledger.shift(ledger.replies[-1].seq, key, -owed)
    return ledger.corrections({each.seq: each.optional for each in corrections})


def usage_drift(line: bytes, expected: bytes) -> dict[str, int] | None:
    """How a reply's usage differs from what was expected. None if the rows differ in anything else."""
    if line == expected:
        return {}
    if b'"assistant/' not in line:
        return None
    rows = read_json(line), read_json(expected)
    found, wanted = (usage_of(row["data"]) if row["type"] in REPLIES else None for row in rows)
    if not found or not wanted:
        return None
    drift = {key: found.pop(key, 0) - wanted.pop(key, 0) for key in (*PROMPT_USAGE, _TOTAL)}
    return {key: change for key, change in drift.items() if change} if rows[0] == rows[1] else None


def with_drift(line: bytes, drift: dict[str, int]) -> bytes:
    if not drift or not usage_of((row := read_json(line))["data"]):
        return line
    Correction(row["seq"], drift).apply(row)
    return as_node_writes(row)
