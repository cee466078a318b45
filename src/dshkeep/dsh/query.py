"""What is searched for, and the bytes without which a line of a log cannot match it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from re import _parser  # type: ignore[attr-defined]
from typing import Any

import stringzilla  # type: ignore[import-not-found]

from dshkeep.errors import BadUsage

# JSON escapes these, once or twice. The Turkish i's are folded differently by `re` and by Unicode.
_UNRELIABLE = re.compile('["\\\\\x00-\x1f\ud800-\udfff\u0130\u0131]')
_TURKISH = ("\u0130".encode(), "\u0131".encode())
_REGEX_SYNTAX = re.compile(r"\\N\{.*?\}|\\x..|\\u.{4}|\\U.{8}|\\.|\(\?P[<=]\w+")
_MOST_MARKERS = 16


class Query:
    """Case is ignored unless the text has a capital."""

    def __init__(self, text: str, regex: bool = False) -> None:
        if not text.strip(" "):
            raise BadUsage("empty-search")
        letters = _REGEX_SYNTAX.sub("", text) if regex else text
        flags = re.MULTILINE | (re.IGNORECASE if letters == letters.lower() else 0)
        try:
            self._pattern = re.compile(text if regex else re.escape(text), flags)
            literals = _required(_parser.parse(self._pattern.pattern, flags))
        except (re.error, OverflowError, RecursionError, ValueError) as error:
            raise BadUsage("bad-regex", cause=str(error)) from None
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
        return next((found.span() for found in self._pattern.finditer(text) if found.end() > found.start()), None)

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


def _next(chunk: bytes, start: int, marker: bytes, uncased: bool) -> int:
    rest = memoryview(chunk)[start:]
    at: int = stringzilla.utf8_uncased_search(rest, marker) if uncased else stringzilla.find(rest, marker)
    return start + at if at >= 0 else len(chunk)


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
