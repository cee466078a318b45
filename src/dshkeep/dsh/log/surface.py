"""The two lists that a log's rows build: what the model sees, and what waits to be sent to it."""

from __future__ import annotations

from collections import defaultdict

from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.log.rules import MESSAGE_ROLES, expanded, message_of, need


class Surface:
    """The model's view, which DSH calls the surface. A message joins its end, or replaces a span of it."""

    def __init__(self) -> None:
        self.seqs: list[int] = []
        """In the model's order."""
        self.shown: set[int] = set()
        self.head: int | None = None
        """The system prompt, if it came first. Only another system prompt may replace it."""
        self.replaced: list[int] = []
        """What the newest message replaced."""
        self.images: dict[int, int] = {}
        """How many each message has."""
        self.offloaded: dict[int, set[int]] = defaultdict(set)

    def place_of(self, first: int, last: int) -> slice:
        need(self.shown.issuperset((first, last)), "the span is not on the surface")
        start, end = self.seqs.index(first), self.seqs.index(last)
        need(start <= end, "the span ends before it starts")
        return slice(start, end + 1)

    def add(self, seq: int, row_type: str, replacing: slice | None = None) -> None:
        self.replaced = self.seqs[replacing] if replacing else []
        if self.head in self.replaced or (row_type == "system/message" and not self.seqs):
            self.head = seq
        self.seqs[replacing or slice(len(self.seqs), None)] = [seq]
        self.shown.difference_update(self.replaced)
        self.shown.add(seq)

    def fold(self, row: Json) -> None:
        """Add a message's row, if DSH would."""
        seq, operation, is_system = row["seq"], row["surfaceOp"], row["type"] == "system/message"
        need(not is_system or not self.seqs or self.head is not None, "the system prompt must be the first message")
        sources = set(expanded(row["sourceEventSeqs"], seq)) if "sourceEventSeqs" in row else set()
        need(sources or "sourceEventSeqs" not in row, "the row cites nothing")
        place = None if operation == "append" else self.place_of(operation["startSeq"], operation["endSeq"])
        if place:
            span = self.seqs[place]
            need(sources.issuperset(span), "the replacement does not cite all that it replaces")
            need(row["type"] != "tool/result" or len(span) == 1, "a result may replace only itself")
            need(self.head not in span or (is_system and len(span) == 1), "the system prompt is replaced")
        self.add(seq, row["type"], place)
        content = message_of(row)["content"] if row["type"] in MESSAGE_ROLES else ()
        if images := [block for block in content if block["type"] == "image"]:
            self.images[seq] = len(images)
            self.offloaded[seq] |= {index for index, block in enumerate(images) if block.get("offloaded")}

    def offload(self, data: Json) -> None:
        targets = data["targets"]
        need(len(data) == 1 and len({target["seq"] for target in targets}) == len(targets) > 0, "odd offload targets")
        for target in targets:
            seq, indexes = target["seq"], target["imageIndexes"]
            need(seq in self.images and seq in self.shown, "the offloaded message is not on the surface")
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
