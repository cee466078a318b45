"""What is searched for, and the bytes without which a line of a log cannot match it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from dshkeep import quickbytes
from dshkeep.dsh.search.literals import required_by_pattern, required_by_text
from dshkeep.errors import BadUsage

_TURKISH = ("\u0130".encode(), "\u0131".encode())
_REGEX_SYNTAX = re.compile(r"\\[NpP]\{.*?\}|\\[pP].|\\x..|\\u.{4}|\\U.{8}|\\.|\(\?P[<=]\w+")
PATIENCE_SECONDS = 5


class Query:
    """Case is ignored unless the text has a capital."""

    def __init__(self, text: str, regex: bool = False) -> None:
        if not text.strip(" "):
            raise BadUsage("empty-search")
        letters = _REGEX_SYNTAX.sub("", text) if regex else text
        flags = re.MULTILINE | (re.IGNORECASE if letters == letters.lower() else 0)
        self._matches = _patient_matcher(text, flags) if regex else re.compile(re.escape(text), flags).finditer
        literals = required_by_pattern(text) if regex else required_by_text(text)
        uncased = bool(flags & re.IGNORECASE) or (regex and "(?" in text)
        self._markers = {(literal.encode(), uncased) for literal in literals}
        joined = "".join(literals)
        if uncased and "i" in joined.lower():
            self._markers |= {(letter, False) for letter in _TURKISH}
        # A tool's arguments are the model's own JSON, which may escape more than it has to.
        if re.search("[^ -~]|[<>&'=+`]", joined) or (_TURKISH[0], False) in self._markers:
            self._markers.add((rb"\\u", False))
        if "/" in joined:
            self._markers.add((rb"\\/", False))

    def find(self, text: str) -> tuple[int, int] | None:
        """The first match that is not empty."""
        try:
            return next((found.span() for found in self._matches(text) if found.end() > found.start()), None)
        except TimeoutError:
            raise BadUsage("slow-regex", seconds=PATIENCE_SECONDS) from None

    def candidates(self, chunk: bytes) -> Iterator[tuple[int, int]]:
        """Where the lines that may match start and end, in order."""
        start, ahead = 0, dict.fromkeys(self._markers, -1)
        find = partial(quickbytes.find, chunk)
        find_uncased = quickbytes.finder_in_any_case(chunk) if any(uncased for _, uncased in ahead) else find
        while start < len(chunk):
            for (marker, uncased), at in ahead.items():
                if at < start:
                    at = (find_uncased if uncased else find)(marker, start)
                    ahead[marker, uncased] = at if at >= 0 else len(chunk)
            if (at := min(ahead.values(), default=start)) >= len(chunk):
                return
            end = chunk.index(b"\n", at)
            yield chunk.rfind(b"\n", 0, at) + 1, end
            start = end + 1


def _patient_matcher(pattern: str, flags: int) -> Callable[[str], Iterator[Any]]:
    """Unlike `re`, this library can give up on a pattern that backtracks without end, and lets other threads run."""
    import regex

    try:
        return partial(_matches, regex.compile(pattern, flags))
    except (regex.error, OverflowError, RecursionError, ValueError) as error:
        raise BadUsage("bad-regex", cause=str(error)) from None


def _matches(pattern: Any, text: str) -> Iterator[Any]:
    yield from pattern.finditer(text, timeout=PATIENCE_SECONDS, concurrent=True)
