"""The matches in one log, found without parsing the lines that cannot hold any."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from io import FileIO

from msgspec import Struct

from dshkeep.dsh.log.rows import row_lines, rows_of_type
from dshkeep.dsh.log.text import Role, Text, visible_texts
from dshkeep.dsh.search.query import Query

_BEFORE, _AFTER, _LONGEST_MATCH = 30, 70, 200
_TURN_START = b'"type":"turn/start"'
_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\ufffd")


class Match(Struct, array_like=True, gc=False):
    role: Role
    turn: int | None
    excerpt: str
    highlight: tuple[int, int]
    """In code points of the excerpt."""
    seq: int | None


def match_in(query: Query, seen: Text) -> Match | None:
    if (span := query.find(seen.text)) is None:
        return None
    start, end = span[0], min(span[1], span[0] + _LONGEST_MATCH)
    before = "…" * (start > _BEFORE) + seen.text[max(0, start - _BEFORE) : start]
    excerpt = before + seen.text[start : end + _AFTER] + "…" * (end + _AFTER < len(seen.text))
    excerpt = excerpt if excerpt.isascii() else excerpt.translate(_SURROGATES)
    return Match(seen.role, seen.turn, excerpt, (len(before), len(before) + end - start), seen.seq)


def matches_in_log(query: Query, chunks: Iterable[bytes]) -> Iterator[Match]:
    """One for each text that matches. Damage raises ValueError, after all that could be read."""
    turn, damage, before = None, None, b""
    for chunk in chunks:
        turn, before = _last_turn(before, len(before)) or turn, chunk
        for start, end in query.candidates(chunk):
            try:
                texts = visible_texts(chunk[start:end])
            except ValueError as error:
                damage = error
                continue
            for text in texts:
                if match := match_in(query, text):
                    match.turn = match.turn or _last_turn(chunk, start) or turn
                    yield match
    if damage:
        raise damage


def matches_in_saved_rows(query: Query, saved: FileIO, turn: int | None) -> Iterator[Match]:
    """In what a deletion of turns took. Each row is there as it was, then as it became."""
    lines = row_lines(saved)
    for before, after in zip(lines, lines, strict=True):
        turn = _last_turn(before + b"\n", len(before)) or turn
        kept = visible_texts(after)
        for text in visible_texts(before):
            if text not in kept and (match := match_in(query, text)):
                match.turn = match.turn or turn
                yield match


def _last_turn(chunk: bytes, end: int) -> int | None:
    while (at := chunk.rfind(_TURN_START, 0, end)) >= 0:
        end = chunk.rfind(b"\n", 0, at) + 1
        for row in rows_of_type(chunk[end : chunk.index(b"\n", at) + 1], "turn/start"):
            if isinstance(turn := row.data.get("turn"), int):
                return turn
    return None
