"""What is searched for, and the bytes without which a line of a log cannot match it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from dshkeep.dsh.search import prefilter
from dshkeep.dsh.search.literals import required_by_pattern
from dshkeep.dsh.search.phrase import Phrase
from dshkeep.errors import BadUsage

_REGEX_SYNTAX = re.compile(r"\\[NpP]\{.*?\}|\\[pP].|\\x..|\\u.{4}|\\U.{8}|\\.|\(\?P[<=]\w+")
PATIENCE_SECONDS = 5


class Query:
    """Case is ignored unless the text has a capital."""

    def __init__(self, text: str, regex: bool = False) -> None:
        if not text.strip(" " if regex else None):
            raise BadUsage("empty-search")
        letters = _REGEX_SYNTAX.sub("", text) if regex else text
        flags = re.MULTILINE | (re.IGNORECASE if letters == letters.lower() else 0)
        uncased = bool(flags & re.IGNORECASE)
        if regex:
            self._matches = _patient_matcher(text, flags)
            self._prefilter = prefilter.for_literals(required_by_pattern(text), uncased or "(?" in text)
        else:
            phrase = Phrase(text, flags)
            self._matches, self._prefilter = phrase.matches, prefilter.for_phrase(phrase.text, uncased)

    def find(self, text: str) -> tuple[int, int] | None:
        """The first match that is not empty."""
        try:
            return next((found.span() for found in self._matches(text) if found.end() > found.start()), None)
        except TimeoutError:
            raise BadUsage("slow-regex", seconds=PATIENCE_SECONDS) from None

    def candidates(self, chunk: bytes) -> Iterator[tuple[int, int]]:
        """Where the lines that may match start and end, in order."""
        return self._prefilter.lines(chunk)


def _patient_matcher(pattern: str, flags: int) -> Callable[[str], Iterator[Any]]:
    """Unlike `re`, this library can give up on a pattern that backtracks without end, and lets other threads run."""
    import regex

    try:
        return partial(_matches, regex.compile(pattern, flags))
    except (regex.error, OverflowError, RecursionError, ValueError) as error:
        raise BadUsage("bad-regex", cause=str(error)) from None


def _matches(pattern: Any, text: str) -> Iterator[Any]:
    yield from pattern.finditer(text, timeout=PATIENCE_SECONDS, concurrent=True)
