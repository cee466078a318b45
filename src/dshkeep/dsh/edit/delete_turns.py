"""Deleting turns. Their rows become fillers or blank replies, which the model never sees, so no seq changes."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from dshkeep.dsh.edit.draft import Draft, context_tokens
from dshkeep.dsh.edit.references import compaction_id, fill_compactions, mend, unqueue
from dshkeep.dsh.edit.spend import blank_replies
from dshkeep.dsh.log.outline import Node, Outline
from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.log.rules import KNOWN_TYPES, MARK
from dshkeep.dsh.log.surface import Inbox
from dshkeep.dsh.log.tokens import PROMPT_USAGE, estimate

_STUB = "(deleted)"
_CONTENT = (
    "approval/asked",
    "approval/decided",
    "deliverables/",
    "hook/",
    "llm/retry",
    "todo/write",
    "tool-workflow/",
    "tool/",
    "user/message",
    "web/",
    "workspace/changes",
)

SummaryChoice = Literal["keep", "edit", "drop"]


class Hollowing(Struct, omit_defaults=True):
    turns: tuple[int, ...]
    notices: tuple[int, ...] = ()
    """Seqs of single messages in other turns that go too."""
    summary: SummaryChoice | None = None
    summary_text: str | dict[str, str] | None = None
    """The edited text of each summary, by its compaction's id. If there is only one, its text will do."""


def hollowed(outline: Outline, request: Hollowing) -> Draft:
    draft, inside = Draft(outline), _rows(outline, request)
    for node in inside:
        _hollow(draft, node)
    blank_replies(draft, inside)
    _fill_strays(draft, inside)
    unqueue(draft, _own_messages(outline, set(request.turns), inside))
    summaries = _covering(draft, inside)
    if request.summary == "drop":
        fill_compactions(draft, summaries)
    elif request.summary == "edit":
        texts = request.summary_text or ""
        for id in filter(None, summaries):
            _rewrite_summary(draft, id, texts if isinstance(texts, str) else texts.get(id, ""))
    mend(draft)
    return draft


def _rows(outline: Outline, request: Hollowing) -> list[Node]:
    turns = set(request.turns)
    return [*(node for node in outline.nodes if node.turn in turns), *(outline.nodes[seq] for seq in request.notices)]


def _covering(draft: Draft, inside: list[Node]) -> set[str | None]:
    lost = {node.seq for node in inside if node.seq in draft.scrubbed and not compaction_id(node)}
    return covering_summaries(draft.outline, lost)


def _hollow(draft: Draft, node: Node) -> None:
    if node.type == "turn/start":
        draft.set_data(node.seq, scrubs=False, **{MARK: "deleted"})
    elif node.type == "turn/end" and node.data["reason"] != {"kind": "completed"}:
        draft.set_data(node.seq, scrubs=True, reason={"kind": "completed"})  # Its error may quote the deleted text.
    elif node.type == "subagent/catalog" and "label" in node.data:
        draft.set_data(node.seq, scrubs=True, label=_STUB)
    elif node.type == "user/message" and node.data["source"]["kind"] == "goal":
        # DSH counts a goal's rounds by these messages, and its goal tools fail if one is missing.
        stub = [{"type": "text", "text": _STUB}]
        draft.patch(
            node.seq, lambda row: row["data"].update(content=stub), scrubs=True, tokens=estimate(stub), images=0
        )
    elif node.type in KNOWN_TYPES and node.type.startswith(_CONTENT) and not node.replaces:
        draft.fill(node.seq)


def _fill_strays(draft: Draft, inside: list[Node]) -> None:
    """Rows of the turn's jobs, and feedback on its replies, which may lie in any later turn."""
    jobs = {(node.data["jobId"], node.data["startedAt"]) for node in inside if node.type == "job/registered"}
    replies = {node.data["id"] for node in inside if node.type == "assistant/message"}
    for node in draft.nodes:
        if node.type not in KNOWN_TYPES:
            continue
        of_job = node.type.startswith("job/") and (node.data["jobId"], node.data["startedAt"]) in jobs
        if of_job or (node.type.startswith("feedback/message") and node.data["messageId"] in replies):
            draft.fill(node.seq)


def _own_messages(outline: Outline, turns: set[int], inside: list[Node]) -> set[str]:
    """The turns' messages, and those that they took from the inbox but that never reached the model."""
    inbox, taken = Inbox(), set[str]()
    for node in outline.nodes:
        if node.type == "agent/inbox/spliced":
            inbox.splice(node.data)
            taken.update(inbox.removed if node.turn in turns else ())
    taken -= {node.data["id"] for node in outline.nodes if node.type == "user/message"}
    taken.difference_update(*inbox.queues.values())
    return taken | {node.data["id"] for node in inside if node.type == "user/message" and not node.replaces}


def covering_summaries(outline: Outline, seqs: Collection[int]) -> set[str | None]:
    """The compactions that summarised any of `seqs`, directly or through an earlier one."""
    tainted, found = set(seqs), set()
    for node in outline.nodes:
        if node.replaces and not tainted.isdisjoint(node.sources):
            tainted.add(node.seq)
            found.add(compaction_id(node))
    return found - {None}


class Summary(Struct):
    id: str
    last_turn: int
    """The last turn that it stands for."""
    text: str


def surviving_summaries(draft: Draft, request: Hollowing) -> list[Summary]:
    """Those that cover what is deleted and have other rows left to stand for, oldest first, as they were written."""
    outline, found = draft.outline, []
    covering = _covering(draft, _rows(outline, request))
    for node in draft.of_type("compaction/summary"):
        if (id := compaction_id(node)) and id in covering:
            data = outline.nodes[node.seq].data
            last_turn = max(outline.nodes[seq].turn for seq in data["shadowedSeqs"])
            found.append(Summary(id, last_turn, "\n".join(block.get("text", "") for block in data["summary"])))
    return found


def _rewrite_summary(draft: Draft, id: str, text: str) -> None:
    blocks = [{"type": "text", "text": text}]

    def summary(row: Json) -> None:
        row["data"].update({key: blocks for key in ("summary", "rawOutput") if key in row["data"]})

    def checkpoint(row: Json) -> None:
        content = row["data"]["content"]
        # DSH frames the summary between a first and a last block of its own.
        content[:] = [content[0], *blocks, content[-1]] if len(content) > 2 else blocks

    growth = 0
    for node in list(draft.of_type("compaction/summary", "user/message")):
        if compaction_id(node) != id:
            continue
        if node.replaces:
            draft.patch(node.seq, checkpoint, scrubs=True, tokens=max(estimate(blocks), node.tokens + growth))
        else:
            growth = estimate(blocks) - estimate(node.data["summary"])
            draft.patch(node.seq, summary, scrubs=True)


def _newest_metered(nodes: list[Node]) -> Node | None:
    return next((node for node in reversed(nodes) if node.type == "assistant/message" and node.data["usage"]), None)


def context_and_window(draft: Draft) -> tuple[int, int | None]:
    """The size of the next request after the edit, and the most that the model takes."""
    outline = draft.outline
    tokens = float(context_tokens(draft.nodes) + outline.tools_tokens)
    if reply := _newest_metered(outline.nodes):
        # The estimate is far too low for Chinese, say. The last real count shows by how much.
        counted = sum(reply.data["usage"].get(key, 0) for key in PROMPT_USAGE)
        tokens *= max(1, counted / max(1, context_tokens(outline.nodes[: reply.seq]) + outline.tools_tokens))
    windows = [node.data.get("contextWindow") for node in draft.of_type("request/context")]
    return round(tokens), windows[-1] if windows else None
