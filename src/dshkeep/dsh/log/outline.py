"""A log without its bulk: enough of each row to decide an edit, small enough to hold for a log of any size."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from io import FileIO

from msgspec import Struct

from dshkeep.dsh.home import well_formed
from dshkeep.dsh.log.notices import announced_in
from dshkeep.dsh.log.rows import Json, read_json, row_lines
from dshkeep.dsh.log.rules import (
    KNOWN_TYPES,
    MESSAGE_ROLES,
    MOST_ROWS,
    SENDER_PREFIX,
    TOO_MANY_ROWS,
    expanded,
    is_on_surface,
    message_of,
    need,
)
from dshkeep.dsh.log.subagents import LISTED, UNLISTED
from dshkeep.dsh.log.tokens import estimate, usage_of
from dshkeep.dsh.log.validation import InvalidLog
from dshkeep.dsh.stamps import stamp_of

_PREVIEW = 120
_NO_DATA: Json = {}
_KEPT_WHOLE = ("compaction/", "job/", "turn/", "image/", LISTED, UNLISTED, "session/end-seed", "request/context")


class Node(Struct, gc=False):
    type: str
    seq: int
    time: int
    turn: int
    """The turn that the row lies in, or 0."""
    data: Json
    size: int = 0
    tokens: int = 0
    images: int = 0
    replaces: tuple[int, int] | None = None
    sources: tuple[int, ...] = ()
    is_on_surface: bool = False
    is_ignorable: bool = False
    is_blank: bool = False
    """A deleted reply, of which only the usage is left."""


class Outline:
    def __init__(self, lines: Iterable[bytes], *, dense: bool = True) -> None:
        """`lines` are the rows without the header. If they are `dense`, a node's index is its seq."""
        self.nodes: list[Node] = []
        self.spills: dict[int, set[str]] = {}
        """The paths of spilled output, by the first row that announces each. A later row only quotes it."""
        announced: set[str] = set()
        self.tools_tokens = 0
        turn = 0
        try:
            for seq, line in enumerate(lines):
                need(seq < MOST_ROWS, TOO_MANY_ROWS)
                row = read_json(line)
                need(not dense or row["seq"] == seq, "the seqs have a gap or a repeat")
                if (kind := row["type"]) == "turn/start":
                    turn = row["data"]["turn"]
                elif kind == "request/header":
                    self.tools_tokens = len(line) // 4
                self.nodes.append(_node(row, seq, turn, len(line), dense))
                if kind == "turn/end":
                    turn = 0
                elif paths := announced_in(line) - announced:
                    self.spills[seq] = paths
                    announced |= paths
        except (KeyError, TypeError, AttributeError) as error:
            raise InvalidLog(len(self.nodes), f"the row is not well formed ({error!r})") from None
        except ValueError as error:
            raise InvalidLog(len(self.nodes), str(error)) from None


def _node(row: Json, seq: int, turn: int, size: int, dense: bool) -> Node:
    kind, data = sys.intern(row["type"]), row["data"]
    node = Node(kind, seq, row.get("time", 0), turn, _NO_DATA, size, is_ignorable="ignorable" in row)
    if is_on_surface(row):
        node.is_on_surface = True
        if dense and (operation := row["surfaceOp"]) != "append":
            node.replaces = operation["startSeq"], operation["endSeq"]
            node.sources = tuple(expanded(row["sourceEventSeqs"], seq))
    if kind not in KNOWN_TYPES and kind != UNLISTED:
        return node  # An unknown type may share a prefix with those below, without having their data.
    if kind in MESSAGE_ROLES:
        message = message_of(row)
        node.tokens = estimate(message["content"])
        if kind != "assistant/message":
            node.images = [block["type"] for block in message["content"]].count("image")
        if kind == "user/message":
            node.data = {"id": message["id"], "source": message["source"], "text": _preview(message)}
        elif kind == "assistant/message":
            node.data = {"id": message["id"], "usage": usage_of(data), "text": _preview(message)}
            if not message["content"]:
                node.tokens, node.is_blank = 0, not data.get("stream")
    elif kind == "assistant/attempt":
        node.data = {"usage": usage_of(data)}
    elif kind == "agent/inbox/spliced":
        node.data = data | {"inserted": [{"id": message["id"]} for message in data["inserted"]]}
    elif kind.startswith("session/title"):
        node.data = {"title": data.get("title"), "messageSeqs": data["messageSeqs"]}
    elif kind.startswith("feedback/message"):
        node.data = {"messageId": data.get("item", data)["messageId"]}
    elif kind.startswith(_KEPT_WHOLE):
        node.data = data
    return node


def _preview(message: Json) -> str:
    for block in message["content"]:
        if block["type"] == "text" and not SENDER_PREFIX.fullmatch(block["text"]):
            return well_formed(block["text"][:_PREVIEW])
    return ""


_newest: dict[object, Outline] = {}


def remembered(key: object, make: Callable[[], Outline]) -> Outline:
    """Planning and applying ask for the same outline, so the newest is kept. Do not change it."""
    if (outline := _newest.get(key)) is None:
        forget()  # Drop the old one first: two outlines of a huge log would not fit in memory.
        _newest[key] = outline = make()
    return outline


def forget() -> None:
    _newest.clear()


def outline_of(path: str, *, dense: bool = True) -> Outline:
    with FileIO(path) as log:
        return remembered((path, dense, stamp_of(path)), lambda: Outline(row_lines(log), dense=dense))
