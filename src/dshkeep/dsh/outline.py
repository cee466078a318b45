"""A log without its bulk: enough of each row to decide an edit, small enough to hold for a log of any size."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import FileIO

from msgspec import Struct

from dshkeep.dsh import frames, spill
from dshkeep.dsh.home import well_formed
from dshkeep.dsh.log import Json, read_json
from dshkeep.dsh.rules import MESSAGE_ROLES, expanded, message_of, need
from dshkeep.dsh.tokens import estimate
from dshkeep.dsh.validation import InvalidLog

_PREVIEW = 120
_NO_DATA: Json = {}
_KEPT_WHOLE = ("compaction/", "job/", "turn/", "image/", "subagent/catalog", "session/end-seed", "request/context")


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


class Outline:
    def __init__(self, lines: Iterable[bytes], *, dense: bool = True) -> None:
        """`lines` are the rows without the header. If they are `dense`, a node's index is its seq."""
        self.nodes: list[Node] = []
        self.spills: dict[int, set[str]] = {}
        self.tools_tokens = 0
        turn = 0
        try:
            for seq, line in enumerate(lines):
                row = read_json(line)
                need(not dense or row["seq"] == seq, "the seqs have a gap or a repeat")
                if (kind := row["type"]) == "turn/start":
                    turn = row["data"]["turn"]
                elif kind == "request/header":
                    self.tools_tokens = len(line) // 4
                self.nodes.append(_node(row, seq, turn, len(line), dense))
                if kind == "turn/end":
                    turn = 0
                elif b"dsh-s" in line:
                    self.spills[seq] = spill.announced_in(line)
        except (KeyError, TypeError, AttributeError) as error:
            raise InvalidLog(len(self.nodes), f"the row is not well formed ({error!r})") from None
        except ValueError as error:
            raise InvalidLog(len(self.nodes), str(error)) from None


def _node(row: Json, seq: int, turn: int, size: int, dense: bool) -> Node:
    kind, data = sys.intern(row["type"]), row["data"]
    node = Node(kind, seq, row.get("time", 0), turn, _NO_DATA, size)
    if kind in MESSAGE_ROLES:
        message = message_of(row)
        node.tokens = estimate(message["content"])
        if kind != "assistant/message":
            node.images = [block["type"] for block in message["content"]].count("image")
        if dense and (operation := row["surfaceOp"]) != "append":
            node.replaces = operation["startSeq"], operation["endSeq"]
            node.sources = tuple(expanded(row["sourceEventSeqs"], seq))
        if kind == "user/message":
            node.data = {"id": message["id"], "source": message["source"], "text": _preview(message)}
        elif kind == "assistant/message":
            node.data = {"id": message["id"], "usage": data.get("usage"), "text": _preview(message)}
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
        if block["type"] == "text":
            return well_formed(block["text"][:_PREVIEW])
    return ""


def row_lines(log: FileIO) -> Iterator[bytes]:
    """Every line after the header."""
    for index, chunk in enumerate(frames.chunks(log)):
        yield from chunk.split(b"\n")[not index : -1]


def outline_of(path: str, *, dense: bool = True) -> Outline:
    """Planning and applying ask for the same one, so the newest is remembered. Do not change it."""
    status = os.stat(path)
    return _outline_of(path, dense, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=1)
def _outline_of(path: str, dense: bool, _version: object) -> Outline:
    with FileIO(path) as log:
        return Outline(row_lines(log), dense=dense)
