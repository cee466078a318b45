"""What is searched for, and the bytes without which a line of a log cannot match it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from dshkeep import quickbytes
from dshkeep.errors import BadUsage

# JSON escapes these, once or twice. The Turkish i's are folded differently by `re` and by Unicode.
_UNRELIABLE = re.compile('["\\\\\x00-\x1f\ud800-\udfff\u0130\u0131]')
_TURKISH = ("\u0130".encode(), "\u0131".encode())
_REGEX_SYNTAX = re.compile(r"\\[NpP]\{.*?\}|\\[pP].|\\x..|\\u.{4}|\\U.{8}|\\.|\(\?P[<=]\w+")
# The markers come from `re`'s parser, which would take POSIX classes and fuzzy matching for literal text.
_UNLIKE_RE = re.compile(r"\[:|\{\d*[^\d,}]|\(\?\w*[fV]")
_MOST_MARKERS = 16
PATIENCE_SECONDS = 5


class Query:
    """Case is ignored unless the text has a capital."""

    def __init__(self, text: str, regex: bool = False) -> None:
        if not text.strip(" "):
            raise BadUsage("empty-search")
        letters = _REGEX_SYNTAX.sub("", text) if regex else text
        flags = re.MULTILINE | (re.IGNORECASE if letters == letters.lower() else 0)
        self._matches = _patient_matcher(text, flags) if regex else re.compile(re.escape(text), flags).finditer
        literals: list[str] = []
        with suppress(re.error, OverflowError, RecursionError, ValueError):
            if not (regex and _UNLIKE_RE.search(text)):
                literals = _required(_parser.parse(text if regex else re.escape(text), flags))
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
        while start < len(chunk):
            for marker in ahead:
                if ahead[marker] < start:
                    ahead[marker] = _next(chunk, start, *marker)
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


def _next(chunk: bytes, start: int, marker: bytes, uncased: bool) -> int:
    if not uncased:
        return at if (at := quickbytes.find(chunk, marker, start)) >= 0 else len(chunk)
    return start + at if (at := quickbytes.find_in_any_case(memoryview(chunk)[start:], marker)) >= 0 else len(chunk)


def _required(sequence: Iterable[tuple[Any, Any]]) -> list[str]:
    """Texts of which every match of a parsed pattern holds at least one. Empty if none are known."""
    choices: list[list[str]] = []
    run = ""
    end: tuple[Any, Any] = (_parser.SUCCESS, None)
    for operator, argument in (*sequence, end):
        if operator is _parser.LITERAL:
            run += chr(argument)
            continue
        choices += [[piece] for piece in _UNRELIABLE.split(run) if piece]
        run = ""
        if operator is _parser.SUBPATTERN or (operator in (_parser.MAX_REPEAT, _parser.MIN_REPEAT) and argument[0]):
            choices.append(_required(argument[-1]))
        elif operator is _parser.BRANCH and all(branches := list(map(_required, argument[1]))):
            choices.append([text for branch in branches for text in branch])
    usable = [texts for texts in choices if 0 < len(texts) <= _MOST_MARKERS]
    return max(usable, key=lambda texts: min(len(text.encode()) for text in texts), default=[])
