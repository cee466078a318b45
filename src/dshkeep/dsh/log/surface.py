"""The two lists that a log's rows build: what the model sees, and what waits to be sent to it."""

from __future__ import annotations

from collections import defaultdict

from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.log.rules import MESSAGE_ROLES, expanded, message_of, need


class Surface:
    def __init__(self) -> None:
        self.nodes: list[int] = []
        """Seqs of the messages that the model sees, in its order. A replacement takes the place of its span."""
        self.head: int | None = None
        """The system prompt, if it came first. Only another system prompt may replace it."""
        self.replaced: list[int] = []
        """What the newest message replaced."""
        self.images: dict[int, int] = {}
        self.offloaded: dict[int, set[int]] = defaultdict(set)

    def span(self, first: int, last: int) -> list[int]:
        need(first in self.nodes and last in self.nodes, "the span is not on the surface")
        span = self.nodes[self.nodes.index(first) : self.nodes.index(last) + 1]
        need(span, "the span ends before it starts")
        return span

    def fold(self, row: Json) -> None:
        seq, operation, is_system = row["seq"], row["surfaceOp"], row["type"] == "system/message"
        need(not is_system or not self.nodes or self.head is not None, "the system prompt must be the first message")
        sources = set(expanded(row["sourceEventSeqs"], seq)) if "sourceEventSeqs" in row else set()
        need(sources or "sourceEventSeqs" not in row, "the row cites nothing")
        if operation == "append":
            if is_system and not self.nodes:
                self.head = seq
            self.replaced = []
            self.nodes.append(seq)
        else:
            self._replace(row, self.span(operation["startSeq"], operation["endSeq"]), sources)
        content = message_of(row)["content"] if row["type"] in MESSAGE_ROLES else ()
        if count := sum(block["type"] == "image" for block in content):
            self.images[seq] = count
            blocks = [block for block in content if block["type"] == "image"]
            self.offloaded[seq] |= {index for index, block in enumerate(blocks) if block.get("offloaded")}

    def _replace(self, row: Json, span: list[int], sources: set[int]) -> None:
        need(sources.issuperset(span), "the replacement does not cite all that it replaces")
        need(row["type"] != "tool/result" or len(span) == 1, "a result may replace only itself")
        if self.head in span:
            need(row["type"] == "system/message" and len(span) == 1, "the system prompt is replaced")
            self.head = row["seq"]
        at = self.nodes.index(span[0])
        self.nodes[at : at + len(span)] = [row["seq"]]
        self.replaced = span

    def offload(self, data: Json) -> None:
        targets = data["targets"]
        need(len(data) == 1 and len({target["seq"] for target in targets}) == len(targets) > 0, "odd offload targets")
        for target in targets:
            seq, indexes = target["seq"], target["imageIndexes"]
            need(seq in self.images and seq in self.nodes, "the offloaded message is not on the surface")
            need(indexes and indexes == sorted(set(indexes) & set(range(self.images[seq]))), "no such image")
            need(self.offloaded[seq].isdisjoint(indexes), "the image is offloaded twice")
            self.offloaded[seq].update(indexes)


class Inbox:
    def __init__(self) -> None:
        self.queues: dict[str, list[str]] = {"next-turn": [], "next-step": []}
        """Ids of the waiting messages."""
        self.removed: list[str] = []
        """What the newest splice took out."""

    def splice(self, data: Json) -> None:
        queue, start = self.queues[data["target"]], data["start"]
        end = start + data.get("removedCount", 0)
        need(0 <= start <= end <= len(queue), "the inbox has no such entry")
        self.removed = queue[start:end]
        queue[start:end] = [message["id"] for message in data["inserted"]]
        waiting = [id for queue in self.queues.values() for id in queue]
        need(len(set(waiting)) == len(waiting), "a message is queued twice")
