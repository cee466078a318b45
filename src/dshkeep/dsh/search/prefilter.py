"""The lines of a log that may hold a match, told from their bytes. Too many only cost time; too few lose a match."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from dshkeep import quickbytes
from dshkeep.dsh.search.forms import forms, is_wide

_Find = Callable[[int], int]
"""From an offset in a chunk to the next place of interest, or -1."""
_Exception = Callable[[bytes], _Find]
"""Finds the lines that may match although they lack a required text, because they spell it in another way."""

# `re` takes these for an i, and Unicode's folding does not.
_TURKISH = "\u0130\u0131"
_TWINS = {"s": "\u017f", "k": "\u212a"}
_ESCAPED_BY_JSON = re.compile('["\\\\\x00-\x1f\ud800-\udfff]')
# A tool's arguments are the model's own JSON, which may escape more than it has to.
_ESCAPED_BY_MODELS = re.compile("[^ -~]|[<>&'=+`]")
_NO_LETTERS = rb"(?:\\+[nrt]|(?!```)[^a-z\\\]\x80-\xff])*+"
# A link's address, a fence's language and a tick box have letters that are not shown. Escapes and wide forms hide some.
_DISGUISE = rb"[\\\]`\x80-\xff]|x\]"
_MOST_REQUIRED = 3
_LONGEST_WORD = 16
_LETTERS_LIKE_A_WIDE_ONE = 5


class Prefilter(NamedTuple):
    required: Sequence[Sequence[str]]
    """A line must hold one text of each of these."""
    uncased: bool
    exceptions: Sequence[_Exception]
    sequel: re.Pattern[bytes] | None = None
    """A line with all that is required must also have this, once it is in lower case."""

    def lines(self, chunk: bytes) -> Iterator[tuple[int, int]]:
        """Where they start and end, in order."""
        exact = partial(quickbytes.find, chunk)
        uncased = quickbytes.finder_in_any_case(chunk) if self.uncased else exact
        required = [
            _earliest([partial(exact if text.lower() == text.upper() else uncased, text.encode()) for text in texts])
            for texts in self.required
        ]
        find = _earliest([partial(self._plain_line, chunk, required), *(each(chunk) for each in self.exceptions)])
        start = 0
        while start < len(chunk) and (at := find(start)) >= 0:
            end = chunk.index(b"\n", at)
            yield chunk.rfind(b"\n", 0, at) + 1, end
            start = end + 1

    def _plain_line(self, chunk: bytes, required: list[_Find], start: int) -> int:
        while (start := _line_with_all(chunk, required, start)) >= 0 and self.sequel:
            line = chunk[start : chunk.index(b"\n", start) + 1]
            if self.sequel.search(line.lower()) or any(
                quickbytes.contains(line, each.encode()) for each in _TWINS.values()
            ):
                break
            start += len(line)
        return start


def for_literals(literals: Sequence[str], uncased: bool) -> Prefilter:
    """Every match holds one of them just as it is. None at all means that nothing is known."""
    joined = "".join(literals)
    exceptions = _escapes(joined, uncased, "")
    if "/" in joined:
        exceptions.append(partial(_spelling, rb"\\/", re.compile(b"")))
        exceptions.append(_commands)
    return Prefilter([literals] if literals else [], uncased, exceptions)


def for_phrase(phrase: str, uncased: bool) -> Prefilter:
    """Requires its most telling words. Where markup or a full-width letter disguises one, that is an exception."""
    words: list[str] = []
    singles: list[str] = []
    for is_word, run in groupby(phrase, _is_letter):
        if is_word:
            words.append("".join(run)[:_LONGEST_WORD])
        else:
            singles += (each for each in run if each not in f" {_TURKISH}" and not _ESCAPED_BY_JSON.match(each))
    chosen = sorted(dict.fromkeys(words + singles), key=_rarity, reverse=True)[:_MOST_REQUIRED]
    words = [each for each in chosen if each in words]
    required = [[each] if each in words else forms(each) for each in chosen]
    letters = "".join(words) + ("".join(words).upper() if uncased else "")
    wide = "".join(sorted({forms(letter)[1] for letter in letters if letter.isascii()}))
    exceptions = _escapes("".join(text for texts in required for text in texts), uncased, wide and f"{wide}`")
    if wide:
        exceptions.append(_characters(wide))
    if phrase.startswith("/"):
        exceptions.append(_commands)
    if pairs := {pair for word in words for pair in pairwise(word)}:
        exceptions += _markup_between(pairs)
    return Prefilter(required, uncased, exceptions, _sequel(phrase, words))


def _sequel(phrase: str, words: list[str]) -> re.Pattern[bytes] | None:
    """Common words share many lines. So the letters after the first must be the phrase's, up to any disguise."""
    if not (word := min(filter(str.isascii, words), key=phrase.index, default=None)):
        return None
    pattern = b""
    rest = re.findall("[a-z]", re.split(r"[^ -~]|\\", phrase.partition(word)[2])[0].lower())
    for letter in reversed(rest[:_LONGEST_WORD]):
        pattern = b"%b(?:%b%b|%b)" % (_NO_LETTERS, letter.encode(), pattern, _DISGUISE)
    return re.compile(word.lower().encode() + pattern) if rest else None


def _is_letter(character: str) -> bool:
    if character.isascii() or not character.isalnum():
        return character.isalnum()
    return not is_wide(character) and character not in _TURKISH and len(forms(character)) == 1


def _rarity(text: str) -> int:
    return _LETTERS_LIKE_A_WIDE_ONE if is_wide(text[0]) and text.isalnum() else len(text) * text.isalnum()


def _escapes(required: str, uncased: bool, also: str) -> list[_Exception]:
    """For Turkish i's, and for a model's escapes of what is required, or of a character in `also`."""
    exceptions = []
    if uncased and "i" in required.lower():
        exceptions.append(_characters(_TURKISH))
        also += _TURKISH
    also += "".join(twin for letter, twin in _TWINS.items() if uncased and letter in required.lower())
    codes = b"" if _ESCAPED_BY_MODELS.search(required) else b"|".join(b"%04x" % ord(each) for each in also)
    if also or _ESCAPED_BY_MODELS.search(required):
        exceptions.append(partial(_spelling, rb"\\u", re.compile(rb"...(?:%b)" % codes, re.IGNORECASE)))
    return exceptions


def _characters(characters: str) -> _Exception:
    """They all start with one byte, which most logs lack."""
    pattern = re.compile(b"|".join(re.escape(each.encode()) for each in characters))
    return partial(_after_byte, characters.encode()[:1], pattern)


def _after_byte(byte: bytes, pattern: re.Pattern[bytes], chunk: bytes) -> _Find:
    def find(start: int) -> int:
        found = (at := chunk.find(byte, start)) >= 0 and pattern.search(chunk, at)
        return found.start() if found else -1

    return find


def _spelling(needle: bytes, pattern: re.Pattern[bytes], chunk: bytes) -> _Find:
    return partial(_confirmed, chunk, needle, partial(pattern.match, chunk))


def _commands(chunk: bytes) -> _Find:
    """A slash command's row has its name and its arguments apart, and no slash."""
    return partial(quickbytes.find, chunk, b'"command/run"')


def _markup_between(pairs: Iterable[tuple[str, str]]) -> list[_Exception]:
    """For marks and links between two letters: `**pre**fix`, `pre[fix](address)`."""
    kinds, choices = bytearray(256), []
    for before, after in sorted(pairs):
        ends = _edges(before, -1) + b"_"
        for byte in ends:
            kinds[byte] = ord("a")
        markup = rb"(?:[*`~_\[]|\]\([^()]{0,8000}+\))*+"
        choices.append(rb"[%b]%b(?:[%b]|\]\()" % (re.escape(ends), markup, re.escape(_edges(after, 0))))
    for byte in b"*`~":
        kinds[byte] = ord("*")
    pattern = re.compile(b"|".join(choices))
    return [partial(_marks, bytes(kinds), pattern), partial(_links, pattern)]


def _edges(letter: str, index: int) -> bytes:
    """What the first or last byte of a letter can be, in any case."""
    plain = letter.casefold() if letter in _TWINS.values() else letter.lower()
    if not plain.isascii():
        return bytes(range(0x80, 0x100))
    return bytes(each.encode()[index] for each in plain + plain.upper() + _TWINS.get(plain, ""))


def _marks(kinds: bytes, pattern: re.Pattern[bytes], chunk: bytes) -> _Find:
    """With each byte reduced to its kind, one search finds any of the letters before any of the marks."""
    return partial(_confirmed, quickbytes.translate(chunk, kinds), b"a*", partial(pattern.match, chunk))


def _links(pattern: re.Pattern[bytes], chunk: bytes) -> _Find:
    def splits_a_word(close: int) -> object:
        return pattern.match(chunk, close - 1) or pattern.match(chunk, chunk.rfind(b"[", 0, close) - 1)

    return partial(_confirmed, chunk, b"](", splits_a_word)


def _confirmed(data: bytes, needle: bytes, confirm: Callable[[int], object], start: int) -> int:
    while (at := quickbytes.find(data, needle, start)) >= 0 and not confirm(at):
        start = at + 1
    return at


def _earliest(finds: list[_Find]) -> _Find:
    """Offsets must not go back. What lies ahead is remembered, so each of `finds` passes over the chunk once."""
    if len(finds) == 1:
        return finds[0]
    ahead = dict.fromkeys(finds, -1)

    def find(start: int) -> int:
        for each, at in list(ahead.items()):
            if at < start:
                ahead[each] = each(start)
                if ahead[each] < 0:
                    del ahead[each]
        return min(ahead.values(), default=-1)

    return find


def _line_with_all(chunk: bytes, required: list[_Find], start: int) -> int:
    """Each text moves the start on to the next line that holds it, until all agree."""
    agreed = turn = 0
    while agreed < len(required):
        if (at := required[turn % len(required)](start)) < 0:
            return -1
        line = max(start, chunk.rfind(b"\n", start, at) + 1)
        start, agreed, turn = line, 1 if line > start else agreed + 1, turn + 1
    return start
