"""A conversation a page at a time, for the reading pane."""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import FileIO
from typing import Annotated

from msgspec import Meta, Struct

from dshkeep.dsh.log.messages import Message
from dshkeep.dsh.log.reader import LogReader, Said, Version
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage
from dshkeep.operations.gc.generations import continued_log_remarks
from dshkeep.operations.read.source import Conversation, Source, find_source

_PAGE_CHARACTERS = 400_000
_MESSAGE_CHARACTERS = 200_000
_CURSOR = re.compile(r"([<>])(\d{1,15})\.(\d{1,40})\.(\d{1,18})\.(\d{1,10})")


class Read(Struct, frozen=True):
    """With none of `cursor`, `around`, `turn` and `end`, the first page."""

    session: str
    item: str | None = None
    """A key in the trash. Without one, a session that is not in DSH's store is looked for in the trash."""
    cursor: str | None = None
    """A page's `before` or `after`. It outlasts new rows; after any other change, `log-rewritten` refuses it."""
    around: int | None = None
    """The seq of the message to have in the middle."""
    turn: int | None = None
    """The turn to start with."""
    end: bool = False
    count: Annotated[int, Meta(ge=1, le=1000)] = 100
    """Long messages make a page shorter. A row's messages stay together, which can make it a little longer."""


class Page(Struct):
    session: Conversation
    messages: list[Message]
    before: str | None
    """None at the start."""
    after: str | None
    """None at the end."""


def read_page(store: Store, wanted: Read) -> Page:
    source = find_source(store, wanted.session, wanted.item, fresh=wanted.cursor is None)
    with source.opened() as log:
        reader = LogReader(log, saved_rows=bool(source.about.deleted_turns))
        line, share_before = _cursor(source, log, wanted.cursor) if wanted.cursor else _position(reader, wanted)
        earlier, has_earlier = _filled(reader.backwards(line), wanted.count, share_before)
        later, has_later = _filled(reader.forwards(line), wanted.count, 1 - share_before)
    messages = [message for said in (*reversed(earlier), *later) for message in said.messages]
    remarks = source.caveats()
    if not wanted.cursor and not source.item:
        remarks += continued_log_remarks(source.session)
    if any(message.role == "damage" for message in messages):
        remarks.append(source.problem("read-past-damage"))
    for remark in remarks:
        store.tell(remark)
    version = ".".join(map(str, reader.version))
    before = f"<{earlier[-1].line if earlier else line}.{version}" if has_earlier else None
    after = f">{later[-1].line + 1 if later else line}.{version}" if has_later else None
    return Page(source.about, messages, before, after)


def _cursor(source: Source, log: FileIO, cursor: str) -> tuple[int, float]:
    if not (found := _CURSOR.fullmatch(cursor)):
        raise BadUsage("bad-request", cause="that is not a cursor")
    line, *version = map(int, found.groups()[1:])
    if not Version(*version).is_start_of(log):
        raise source.problem("log-rewritten")
    return line, 1 if found[1] == "<" else 0


def _position(reader: LogReader, wanted: Read) -> tuple[int, float]:
    """A line, and how much of the page comes before it. What lies past the end gives the last page."""
    if wanted.around is not None:
        line, share = reader.line_of_seq(wanted.around), 0.5
    elif wanted.turn is not None:
        line, share = reader.line_of_turn(wanted.turn), 0
    else:
        line, share = None if wanted.end else 0, 0
    return (reader.end(), 1) if line is None else (line, share)


def _filled(stream: Iterator[Said], count: int, share: float) -> tuple[list[Said], bool]:
    """What fits in that share of a page, and whether there is more."""
    taken: list[Said] = []
    messages_left, characters_left = count * share, _PAGE_CHARACTERS * share
    for said in stream:
        if messages_left <= 0 or characters_left <= 0:
            return taken, True
        room = _MESSAGE_CHARACTERS // len(said.messages)
        for message in said.messages:
            message.text, message.omitted = message.text[:room], max(0, len(message.text) - room)
            characters_left -= len(message.text)
        messages_left -= len(said.messages)
        taken.append(said)
    return taken, False
