"""`turn ls`: a session's turns, numbered as DSH numbers them."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct

from dshkeep.dsh.edit.draft import surface_of
from dshkeep.dsh.home import EDITABLE_FORMATS
from dshkeep.dsh.log.messages import SPOKEN
from dshkeep.dsh.log.outline import Outline, outline_of
from dshkeep.dsh.log.rules import MARK
from dshkeep.dsh.session import Session
from dshkeep.dsh.times import moment
from dshkeep.engine.editing import unloadable
from dshkeep.engine.store import Store
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.read.source import find_source


class Turn(Struct):
    turn: int
    started: datetime
    deleted: bool
    prompt: str = ""
    source: str | None = None
    reply: str = ""
    tool_calls: int = 0
    images: int = 0
    tokens: int = 0
    ending: str | None = None
    summarised: bool = False
    inherited: bool = False


def read_outline(session: Session) -> Outline:
    if refusal := session.refusal:
        raise refusal
    if session.log_path is None:
        return Outline([])
    with unloadable(session):
        return outline_of(session.log_path, dense=session.format in EDITABLE_FORMATS)


def list_turns(store: Store, typed: str) -> list[Turn]:
    session = Survey(store).find(typed)
    with unloadable(session):
        return turns_of(read_outline(session))


def last_turn(store: Store, typed: str) -> int:
    with find_source(store, typed).reader() as reader:
        return reader.last_turn()


def turns_of(outline: Outline) -> list[Turn]:
    turns: dict[int, Turn] = {}
    shown = {node.seq for node in surface_of(outline.nodes)}
    for node in outline.nodes:
        if node.type == "turn/start":
            turns[node.turn] = Turn(node.turn, moment(node.time), deleted=MARK in node.data)
        elif node.type == "session/end-seed" and node.data.get("inherited"):
            for earlier in turns.values():
                earlier.inherited = True
        if not (turn := turns.get(node.turn)) or node.replaces or node.type == "system/message":
            continue
        turn.tokens += node.tokens
        turn.images += node.images
        if node.type == "user/message" and (kind := node.data["source"]["kind"]) in SPOKEN:
            if turn.source is None or (kind == "user" and turn.source != "user"):
                turn.prompt, turn.source = node.data["text"], kind
            turn.summarised |= node.seq not in shown
        elif node.type == "assistant/message":
            turn.reply = node.data["text"] or turn.reply
        elif node.type == "tool/call":
            turn.tool_calls += 1
        elif node.type == "turn/end":
            turn.ending = node.data["reason"]["kind"]
    return list(turns.values())
