"""Breaking prose into lines. Ids, paths and commands stay whole, so that they can be copied."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

_STYLE = re.compile(r"(\x1b\[\d+m)")
_PLAIN = "\x1b[0m"
_CHINESE = "\u2e80-\u9fff\uff00-\uffef"
_STOPS = "，。；：、！？）”"
_COMMAND = r"`[^`]+`|dshkeep(?: [!-~]+)+(?<![.:])$|--[a-z-]+ [!-~]+$"
# A path may hold spaces: it runs to the last separator of its clause, and takes a short end of the line along.
_PATH = rf"(?:~?/|[A-Za-z]:\\)(?:(?:(?![.,;:] )[^{_STOPS}])*[\\/])?[^ {_STOPS}]*(?:(?: [^ {_STOPS}]+){{1,2}}$)?"
# Chinese breaks between any two characters, but punctuation stays with its word.
_WORD = re.compile(rf"""[("'（“]*(?:{_COMMAND}|{_PATH}|[^ {_CHINESE}]+|[^ ])[.,;:)"'{_STOPS}]*""")


class Verbatim(str):
    """A line that is laid out already, such as a table's or a diff's."""


def cells(text: str) -> int:
    """Its width on a terminal, without the cost of importing rich."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each))


def _spans(text: str, width: int, hanging: int) -> Iterator[tuple[int, int]]:
    start = end = margin = 0
    for word in _WORD.finditer(text):
        overflows = margin + cells(text[start : word.end()]) > width
        # What is too long for any line stays beside its label, and the terminal folds it.
        if end and overflows and hanging + cells(word[0]) <= width:
            yield start, end
            start, margin = word.start(), hanging
        end = word.end()
    yield start, end


def wrapped(text: str, width: int, hanging: int = 0) -> list[str]:
    """Lines after the first are indented by `hanging`. Each has its own styles, since a pager forgets them."""
    plain, styles, style = "", list[str](), _PLAIN
    for index, piece in enumerate(_STYLE.split(text)):
        if index % 2:
            style = piece
        else:
            plain += piece
            styles += [style] * len(piece)
    if cells(plain) <= width:
        return [text]
    lines = []
    for start, end in _spans(plain, width, hanging):
        line = " " * hanging if start else ""
        for style, run in groupby(range(start, end), styles.__getitem__):
            piece = "".join(plain[index] for index in run)
            line += piece if style == _PLAIN else style + piece + _PLAIN
        lines.append(line)
    return lines


def fitted(line: str, width: int) -> list[str]:
    """The lines that `line` takes on a terminal."""
    if isinstance(line, Verbatim):
        return line.split("\n")
    plain = _STYLE.sub("", line)
    return wrapped(line, width, len(plain) - len(plain.lstrip(" ")) + 2)
