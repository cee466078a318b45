"""`turn ls`: a session's turns, numbered as DSH numbers them."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from io import FileIO
from itertools import takewhile

from msgspec import Struct

from dshkeep.dsh.edit.draft import surface_of
from dshkeep.dsh.home import EDITABLE_FORMATS, well_formed
from dshkeep.dsh.log.messages import SPOKEN, Message
from dshkeep.dsh.log.outline import Outline, outline_of
from dshkeep.dsh.log.reader import LogReader, Said
from dshkeep.dsh.session import Session
from dshkeep.engine.editing import unloadable
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.read.source import find_source

_PREVIEW = 120
_LONGEST_ERROR = 500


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
    error: str | None = None
    """What DSH recorded, if the turn failed."""


def read_outline(session: Session) -> Outline:
    if refusal := session.refusal:
        raise refusal
    if session.log_path is None:
        return Outline([])
    with unloadable(session):
        return outline_of(session.log_path, dense=session.format in EDITABLE_FORMATS)


def list_turns(store: Store, typed: str) -> list[Turn]:
    source = find_source(store, typed)
    if refusal := source.session.refusal:
        raise refusal
    if source.session.log_path is None:
        return []
    with source.reader() as reader:
        turns, ended = _turns_in(reader.forwards()), reader.ended_turns()
    for number, turn in turns.items():
        # A deletion saves only the rows that it changes, and a good ending is not among them.
        if turn.ending is None and (number in ended or source.about.deleted_turns):
            turn.ending = "completed"
    if not source.about.deleted_turns:
        try:
            with unloadable(source.session):
                _weigh(turns, read_outline(source.session))
        except Problem:
            store.tell(source.problem("read-past-damage"))
    return list(turns.values())


def last_turn(store: Store, typed: str) -> int:
    with find_source(store, typed).reader() as reader:
        return reader.last_turn()


def prompt_of(session: Session, number: int) -> str:
    with FileIO(session.log_path or "") as log:
        reader = LogReader(log)
        stream = reader.forwards(reader.line_of_turn(number) or 0)
        turns = _turns_in(takewhile(lambda said: said.messages[0].turn == number, stream))
    return turns[number].prompt if number in turns else ""


def _turns_in(stream: Iterable[Said]) -> dict[int, Turn]:
    turns: dict[int, Turn] = {}
    for said in stream:
        for message in said.messages:
            if message.role == "inherited":
                for earlier in turns.values():
                    earlier.inherited = True
            elif message.turn is not None:
                if message.turn not in turns:
                    turns[message.turn] = Turn(message.turn, message.time, deleted=False)
                _count(turns[message.turn], message)
    return turns


def _count(turn: Turn, message: Message) -> None:
    if message.tool and message.tool.parent:
        return  # The model sees only the outer call.
    turn.images += sum(attachment.is_image for attachment in message.attachments)
    if message.role == "deleted":
        turn.deleted = True
    elif message.source in SPOKEN:
        if turn.source is None or (message.source == "user" and turn.source != "user"):
            turn.prompt, turn.source = well_formed(message.text[:_PREVIEW]), message.source
    elif message.role == "reply":
        turn.reply = well_formed(message.text[:_PREVIEW]) or turn.reply
    elif message.role == "tool-input":
        turn.tool_calls += 1
    elif message.error:
        turn.ending, turn.error = message.error.kind, well_formed(message.text[:_LONGEST_ERROR]) or message.error.code


def _weigh(turns: dict[int, Turn], outline: Outline) -> None:
    """Add what the model sees of each turn, which only a sound log can say."""
    shown = {node.seq for node in surface_of(outline.nodes)}
    for node in outline.nodes:
        if (turn := turns.get(node.turn)) and not node.replaces and node.type != "system/message":
            turn.tokens += node.tokens
            if node.type == "user/message" and node.data["source"]["kind"] in SPOKEN:
                turn.summarised |= node.seq not in shown
