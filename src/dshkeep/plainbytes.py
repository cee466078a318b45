"""What `quickbytes` does, with Python's own methods. Those are only quick at finding a single byte."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache

# The long s and the Kelvin sign are the only other spellings of ASCII letters.
_ASCII_TWINS = {b"s": "\u017f".encode(), b"k": "\u212a".encode()}
_END_OF_CASED_LETTERS = 0x1F000


def find(data: bytes, needle: bytes, start: int) -> int:
    first = data.find(needle[:1], start)
    return data.find(needle, first) if first >= 0 else -1


def contains(data: bytes, needle: bytes) -> bool:
    return find(data, needle, 0) >= 0


def count(data: bytes, needle: bytes) -> int:
    # `replace` jumps from one line end to the next, eight times faster than `count` reads up to it.
    return (len(data) - len(data.replace(needle, b""))) // len(needle)


def finder_in_any_case(data: bytes) -> Callable[[bytes, int], int]:
    """A function that finds a needle in `data` from an offset on, whatever the case of its letters. Both are UTF-8."""
    lowered = data.lower()  # Only ASCII changes, so offsets stay.

    @cache
    def is_spelled_one_way(needle: bytes) -> bool:
        has_twin = any(letter in needle and contains(data, twin) for letter, twin in _ASCII_TWINS.items())
        return not has_twin and all(each.isascii() or each.lower() == each.upper() for each in needle.decode())

    def find_from(needle: bytes, start: int) -> int:
        if is_spelled_one_way(needle := needle.lower()):
            return find(lowered, needle, start)
        found = _every_spelling(needle).search(lowered, start)
        return found.start() if found else -1

    return find_from


@lru_cache(maxsize=64)
def _every_spelling(needle: bytes) -> re.Pattern[bytes]:
    choices = (_cases().get(letter.casefold(), {letter.encode()}) for letter in needle.decode())
    return re.compile(b"".join(b"(?:%b)" % b"|".join(map(re.escape, sorted(each))) for each in choices))


@cache
def _cases() -> dict[str, set[bytes]]:
    cases = defaultdict(set)
    for letter in map(chr, range(_END_OF_CASED_LETTERS)):
        if letter.lower() != letter.upper():
            cases[letter.casefold()].add(letter.encode().lower())
    return cases
