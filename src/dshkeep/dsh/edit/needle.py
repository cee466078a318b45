"""A string to erase, in every form in which DSH may have stored it: escaped at any depth, rewrapped, or cut short."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from urllib.parse import quote

from dshkeep import quickbytes
from dshkeep.dsh import transcripts

ERASED = "[erased]"
SHORTEST = 6
LONGEST = 16_384
MOST_CONTEXTS = 40
_AROUND = 24
_SHORTEST_UNMISTAKABLE, _SHORTEST_UNMISTAKABLE_WORD = 8, 16
_SHORTEST_PIECE = 12
_SHORTEST_IN_PREVIEW = 4
_CUT_TITLE_BYTES = 37  # DSH cuts a first title at 40 bytes, between two characters, or else after five words.
_SHORTEST_LINE = 20
# Markers, and the first line of an OpenSSH key, are the same in other keys.
_SHARED_STARTS = ("-----", "b3BlbnNzaC1rZXktdjE")
_PLAIN = re.compile(r"[A-Za-z0-9_.-]+")
# What DSH leaves at a cut: the text's end, an ellipsis, a line end or a bracketed note. Stored as JSON, a quote.
_CUT_AFTER = r'(?=$|…|\.\.\.| ?\[|\\*"|\\+n|[\r\n])'
_CUT_BEFORE = re.compile(r'(?:…|\.\.\.|\] ?|"|\\n|\n)\Z')
_SEAM = re.compile(transcripts.SEAM)


def _spellings(character: str) -> str:
    if _PLAIN.fullmatch(character):
        return re.escape(character)
    if character.isspace():
        return r"(?:\s|\\+[nrt]|%20)+"  # A title has one space for any run of them.
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    unicode_escape = "".join(rf"\\+u(?i:{unit})" for unit in units)
    return rf"(?:\\*{re.escape(character)}|{unicode_escape}|(?i:{quote(character, safe='', errors='replace')}))"


def _units(text: str) -> list[str]:
    return [_spellings(character) for character in " ".join(text.split())]


class Needle:
    def __init__(self, strings: Sequence[str]) -> None:
        # A tool shows a file line by line, with numbers in between, so a key's long lines count by themselves.
        lines = [line.strip() for each in strings if "\n" in each for line in each.splitlines()]
        lines = [line for line in lines if len(line) >= _SHORTEST_LINE and not line.startswith(_SHARED_STARTS)]
        self._texts = sorted({" ".join(text.split()) for text in (*strings, *lines)}, key=len, reverse=True)
        self._whole = re.compile("|".join("".join(_units(text)) for text in self._texts))
        self._cuttable = [
            text for text in self._texts if len(text) > _SHORTEST_PIECE and not text.startswith(_SHARED_STARTS)
        ]
        self._heads = [(re.compile("".join(_units(text[:_SHORTEST_PIECE]))), text) for text in self._cuttable]
        self._tails = [(re.compile("".join(_units(text[-_SHORTEST_PIECE:]))), text) for text in self._cuttable]
        ends = (end for text in self._texts for end in (text[:_SHORTEST_PIECE], text[-_SHORTEST_PIECE:]))
        self.anchors = sorted({anchor for end in ends for anchor in _anchors(end)}.union(transcripts.MARKERS))
        """Bytes of which any stored form holds at least one."""
        self.reach = 8 * len(self._texts[0]) + 64
        self.is_ordinary = any(map(_is_ordinary, strings))
        """Whether it may also stand in text that has nothing to do with the secret."""

    @cached_property
    def _over_seams(self) -> re.Pattern[str]:
        return re.compile("|".join(f"(?:{transcripts.SEAM})?".join(_units(text)) for text in self._texts))

    def may_be_in(self, data: bytes) -> bool:
        return any(quickbytes.contains(data, anchor) for anchor in self.anchors)

    def is_whole_in(self, text: str) -> bool:
        return self._whole.search(text) is not None

    def spans(self, text: str, *, is_preview: bool = False) -> list[tuple[int, int]]:
        """Where the string is, or a long piece of it that ends or begins at a cut. In order, and not overlapping.

        `is_preview` is for a title or a preview of a session that holds the string. There a short piece counts too.
        """
        pattern = self._over_seams if '"' in text and _SEAM.search(text) else self._whole
        found = [match.span() for match in pattern.finditer(text)]
        if is_preview:
            found += filter(None, (_cut_preview(text, whole) for whole in self._texts))
        for head, whole in self._heads:
            found += filter(None, (_cut_short(text, match.start(), whole) for match in head.finditer(text)))
        for tail, whole in self._tails:
            found += filter(None, (_cut_into(text, match, whole) for match in tail.finditer(text)))
        merged: list[tuple[int, int]] = []
        for start, end in sorted(found):
            if merged and start < merged[-1][1]:
                start, end = merged[-1][0], max(end, merged.pop()[1])
            merged.append((start, end))
        return merged

    def erase(self, text: str, contexts: set[str] | None = None, *, is_preview: bool = False) -> tuple[str, int]:
        """`contexts` receives what stands around each match, up to one more than `MOST_CONTEXTS`."""
        spans = self.spans(text, is_preview=is_preview)
        return _without(text, spans, contexts), len(spans)

    def erase_stream(self, blocks: Iterable[str], contexts: set[str] | None = None) -> Iterator[tuple[str, int]]:
        """For a text too large to hold. A match that two blocks share is still found."""
        held = ""
        for block in blocks:
            held += block
            spans, safe = self.spans(held), len(held) - self.reach
            done = [span for span in spans if span[0] < safe]
            if (upto := max(safe, done[-1][1] if done else 0)) > 0:
                yield _without(held[:upto], done, contexts), len(done)
                held = held[upto:]
        yield self.erase(held, contexts)


def _is_ordinary(text: str) -> bool:
    is_word = text.isascii() and text.isalpha() and len(text) < _SHORTEST_UNMISTAKABLE_WORD and text[1:].islower()
    return is_word or len(text) < _SHORTEST_UNMISTAKABLE


def _without(text: str, spans: Sequence[tuple[int, int]], contexts: set[str] | None) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    kept = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for before, after in pairwise(kept):
        if contexts is None or len(contexts) > MOST_CONTEXTS:
            break
        contexts.add(before[-_AROUND:].rpartition("\n")[2] + ERASED + after[:_AROUND].partition("\n")[0])
    return ERASED.join(kept)


def _anchors(end: str) -> set[bytes]:
    plain = max(_PLAIN.findall(end), key=len, default="")
    other = max(re.findall(r"[^\x00-\x7f]+", end), key=len, default="")
    if len(plain) >= len(other) and plain:
        return {plain.encode()}
    if not other:
        return {b""}
    digits = other[0].encode("utf-16-be", "surrogatepass")[:2].hex()
    escapes = (f"u{digits}", f"u{digits.upper()}", quote(other[0], errors="replace"))
    return {other.encode("utf-8", "backslashreplace"), *(each.encode() for each in escapes)}


def _cut_preview(text: str, whole: str) -> tuple[int, int] | None:
    shown = text.removesuffix("…").removesuffix("...")
    is_cut = shown != text or len(text.encode(errors="replace")) >= _CUT_TITLE_BYTES
    for length in range(min(_SHORTEST_PIECE, len(whole) - 1), _SHORTEST_IN_PREVIEW - 1, -1):
        if shown.endswith(whole[:length]) and (is_cut or whole[length] == " "):
            return len(shown) - length, len(shown)
    return None


def _cut_short(text: str, start: int, whole: str) -> tuple[int, int] | None:
    end = start
    for unit in map(_spellings, whole):
        if not (match := re.compile(unit).match(text, end)):
            break
        end = match.end()
    return (start, end) if re.compile(_CUT_AFTER).match(text, end) else None


def _cut_into(text: str, tail: re.Match[str], whole: str) -> tuple[int, int] | None:
    start, rest = tail.start(), whole[:-_SHORTEST_PIECE]
    while start and rest and text[start - 1] == rest[-1]:
        start, rest = start - 1, rest[:-1]
    return (start, tail.end()) if not start or _CUT_BEFORE.search(text, max(1, start - 4) - 1, start) else None
