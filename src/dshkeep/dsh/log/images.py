"""A session's images, read from its log as a stream, and what they cost."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from io import FileIO
from typing import Literal

from msgspec import Struct, field

from dshkeep.dsh.home import well_formed
from dshkeep.dsh.log.rows import Json, read_json, row_lines
from dshkeep.dsh.log.rules import FILLER, is_on_surface, message_of, need
from dshkeep.dsh.log.surface import Inbox, Surface
from dshkeep.dsh.log.tokens import PROMPT_USAGE
from dshkeep.dsh.log.validation import InvalidLog

State = Literal["in-context", "offloaded", "summarised"]
TALLY = "image-tokens"
"""The filler that says how many of a reply's recorded tokens were images, where edited offloads would hide that."""
_CELL = 42
_LEAST_SIDE = 544
_MOST_TOKENS = 1024


class Shown(Struct, gc=False):
    """One appearance of an image: the `index`th image block of the message at `seq`."""

    seq: int
    index: int
    attachment: str
    name: str | None
    source: Literal["upload", "tool"]
    path: str | None
    turn: int | None
    time: int
    width: int
    height: int
    bytes: int
    state: State = "in-context"
    offloaded_at: int = -1
    """The row that offloads it. That is its own message, if this is a shortened copy of one that had it offloaded."""
    offloaded_time: int = 0

    @property
    def tokens(self) -> int:
        return image_tokens(self.width, self.height)


class ImageLog(Struct):
    images: list[Shown] = field(default_factory=list)
    rows: int = 0
    usage: list[tuple[int, int]] = field(default_factory=list)
    """For each reply that recorded its usage: its seq, and the tokens of the context up to its end."""
    queued: set[str] = field(default_factory=set)
    """Attachments of prompts that have not reached the model yet."""
    surface: set[int] = field(default_factory=set)
    tallies: dict[int, int] = field(default_factory=dict)
    """By the seq of a reply, what its `TALLY` says."""

    @property
    def in_context(self) -> list[Shown]:
        return [image for image in self.images if image.state == "in-context"]

    def image_tokens_at(self, reply: int) -> int:
        """What the images cost in the request that this reply answered."""
        if reply in self.tallies:
            return self.tallies[reply]
        earlier = (image for image in self.images if image.seq < reply)
        return sum(image.tokens for image in earlier if image.state == "in-context" or image.offloaded_at > reply)

    @property
    def request_tokens(self) -> int | None:
        """An estimate for the next request: the newest recorded usage, with today's images in place of its own."""
        if not self.usage:
            return None
        reply, recorded = self.usage[-1]
        return max(0, recorded - self.image_tokens_at(reply)) + sum(image.tokens for image in self.in_context)


def image_tokens(width: int, height: int) -> int:
    """DeepSeek charges for a grid of cells, with one more per line. Other providers differ."""
    across, down = max(width, 1), max(height, 1)
    growth = max(1.0, _LEAST_SIDE / math.sqrt(across * down))

    def cost(scale: float) -> int:
        columns, lines = (math.ceil(max(1, int(side * scale)) / _CELL) for side in (across, down))
        return lines * (columns + 1) + 2

    if cost(growth) <= _MOST_TOKENS:
        return cost(growth)
    # The grid of this shape that would use the whole allowance, cut down to whole cells.
    ideal = (math.sqrt(1 + 4 * (_MOST_TOKENS - 2) * across / down) - 1) / 2
    shrink = min(max(1, int(ideal)) / across, max(1, int(ideal * down / across)) / down)
    return min(_MOST_TOKENS, cost(shrink * _CELL))


def targets_of(images: Iterable[Shown]) -> list[Json]:
    """The `targets` of the `image/offload` row for these images."""
    indexes = defaultdict(list)
    for image in images:
        indexes[image.seq].append(image.index)
    return [{"seq": seq, "imageIndexes": sorted(indexes[seq])} for seq in sorted(indexes)]


def read_images(path: str) -> ImageLog:
    """Of a format 4 log. Raises ValueError if its rows make no sense."""
    reader = _Reader()
    with FileIO(path) as log:
        try:
            for line in row_lines(log):
                reader.accept(read_json(line))
        except (KeyError, TypeError, AttributeError, IndexError) as error:
            raise InvalidLog(reader.log.rows, f"the row is not well formed ({error!r})") from None
    return reader.finish()


def image_blocks(message: Json) -> list[Json]:
    return [block for block in message["content"] if block["type"] == "image"]


class _Reader:
    def __init__(self) -> None:
        self.log = ImageLog()
        self._surface, self._inbox = Surface(), Inbox()
        self._turn: int | None = None
        self._by_seq: dict[int, list[Shown]] = {}
        self._prompts: dict[str, list[str]] = {}

    def accept(self, row: Json) -> None:
        kind, data = row["type"], row["data"]
        need(row["seq"] == self.log.rows, "the seqs have a gap or a repeat")
        if is_on_surface(row):
            self._surface.fold(row)
            if kind in ("user/message", "tool/result"):
                self._message(row)
            elif usage := data.get("usage"):
                total = sum(usage.get(key) or 0 for key in (*PROMPT_USAGE, "outputTokens"))
                self.log.usage.append((row["seq"], total))
        elif kind in ("turn/start", "turn/end"):
            self._turn = data["turn"] if kind == "turn/start" else None
        elif kind == "image/offload":
            for target in data["targets"]:
                for index in target["imageIndexes"]:
                    image = self._by_seq[target["seq"]][index]
                    image.state, image.offloaded_at, image.offloaded_time = "offloaded", row["seq"], row["time"]
        elif kind == FILLER + TALLY:
            self.log.tallies[data["reply"]] = data["tokens"]
        elif kind == "agent/inbox/spliced":
            self._inbox.splice(data)
            for message in data["inserted"]:
                self._prompts[message["id"]] = [each["attachment"]["attachmentId"] for each in image_blocks(message)]
        self.log.rows += 1

    def _message(self, row: Json) -> None:
        # A shortened tool result repeats the images of the one that it replaces. They keep their numbers.
        earlier = [image for seq in self._surface.replaced for image in self._by_seq.get(seq, ())]
        for index, block in enumerate(image_blocks(message_of(row))):
            id = block["attachment"]["attachmentId"]
            if image := next((each for each in earlier if each.attachment == id and each.seq != row["seq"]), None):
                image.seq, image.index = row["seq"], index
            else:
                self.log.images.append(image := self._new(row, index, block["attachment"]))
            image.state, image.offloaded_at = (
                ("offloaded", row["seq"]) if block.get("offloaded") else ("in-context", -1)
            )
            self._by_seq.setdefault(row["seq"], []).append(image)

    def _new(self, row: Json, index: int, attachment: Json) -> Shown:
        is_result, meta = row["type"] == "tool/result", row["data"].get("meta")
        path = meta.get("path") if is_result and isinstance(meta, dict) else None
        return Shown(
            row["seq"],
            index,
            attachment["attachmentId"],
            well_formed(name) if (name := attachment.get("name")) else None,
            "upload" if message_of(row)["source"]["kind"] == "user" else "tool",
            well_formed(path) if isinstance(path, str) else None,
            self._turn,
            row["time"],
            *(attachment[key] for key in ("width", "height", "bytes")),
        )

    def finish(self) -> ImageLog:
        self.log.surface = self._surface.shown
        for image in self.log.images:
            if image.seq not in self.log.surface and image.state == "in-context":
                image.state = "summarised"
        self.log.queued = {each for queue in self._inbox.queues.values() for id in queue for each in self._prompts[id]}
        return self.log
