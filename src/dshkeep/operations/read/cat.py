"""`cat`: a whole conversation, or some of its turns, as one stream."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile

from msgspec import Struct

from dshkeep.dsh.log.messages import Message
from dshkeep.dsh.log.reader import LogReader, Said
from dshkeep.engine.store import Store
from dshkeep.operations.common.units import parse_numbers
from dshkeep.operations.gc.generations import continued_log_remarks
from dshkeep.operations.read.source import Conversation, Source, find_source


class Cat(Struct, frozen=True):
    session: str
    item: str | None = None
    turns: tuple[str, ...] = ()
    """As typed: `3`, `2-5`, `5-` or `last`."""
    tools: bool = False
    reasoning: bool = False
    redact: bool = False


@contextmanager
def conversation(store: Store, wanted: Cat) -> Iterator[tuple[Conversation, Iterator[Message]]]:
    """Refuses before it gives anything. Its remarks are told at the end, where they cannot disturb a pager."""
    source = find_source(store, wanted.session, wanted.item)
    mask = _redacting(source) if wanted.redact else None
    remarks = source.caveats()

    def shown(stream: Iterator[Said]) -> Iterator[Message]:
        is_damaged = False
        for said in stream:
            for message in said.messages:
                if message.role == "damage" and not is_damaged:
                    is_damaged = True
                    remarks.append(source.problem("read-past-damage"))
                if _is_kept(message, wanted):
                    if mask:
                        mask(message)
                    yield message

    with source.reader() as reader:
        about = source.about
        messages = shown(_of_turns(reader, _turns(source, reader, wanted)) if wanted.turns else reader.forwards())
        yield about, messages
    for remark in (*remarks, *(() if source.item else continued_log_remarks(source.session))):
        remark.details["title"] = about.title
        store.tell(remark)


def _redacting(source: Source) -> Callable[[Message], None]:
    """Masks the title at once, since refusals and remarks quote it too."""
    from dshkeep.operations.read.redact import Redactor  # Its rules take a while to compile.

    with source.opened() as log:
        redactor = Redactor(log)
    redactor.mask_conversation(source.about)
    return redactor.mask_message


def _is_kept(message: Message, wanted: Cat) -> bool:
    if message.role == "tool-input" and not wanted.tools:
        message.text = ""  # Its name and summary stay.
    return wanted.tools if message.role == "tool-output" else wanted.reasoning or message.role != "reasoning"


def _turns(source: Source, reader: LogReader, wanted: Cat) -> list[int]:
    turns, saved = parse_numbers(wanted.turns, reader.last_turn), source.about.deleted_turns
    if saved:
        if not (held := [turn for turn in turns if turn in saved]):
            raise source.problem("turn-not-in-item", turn=turns[0], turns=list(saved))
        return held
    if turns[0] < 1 or reader.line_of_turn(turns[-1]) is None:
        last = reader.last_turn()
        raise source.problem("unknown-turn", turn=next((n for n in turns if not 0 < n <= last), last), count=last)
    return list(turns)


def _of_turns(reader: LogReader, turns: list[int]) -> Iterator[Said]:
    chosen = set(turns)
    stream = reader.forwards(reader.line_of_turn(turns[0]) or 0)
    for said in takewhile(lambda said: (said.messages[0].turn or 0) <= turns[-1], stream):
        if said.messages[0].turn in chosen:
            yield said
