"""Aligned columns, measured in terminal cells so that Chinese lines up."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from dshkeep.present.text.style import safe, styled

_GAP = "  "
_NARROWEST = 12
# One very long title in a pipe should not pad ten thousand other rows.
_WIDEST_PADDING = 80


class Column(NamedTuple):
    heading: str = ""
    right: bool = False
    elastic: bool = False
    """May be cut to fit a terminal."""
    style: str | None = None


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def table(columns: Sequence[Column], rows: Iterable[Sequence[str]], indent: str = "") -> list[str]:
    """Columns that are empty in every row are left out."""
    body = [[safe(cell) for cell in row] for row in rows]
    used = [index for index in range(len(columns)) if any(row[index] for row in body)]
    headed = any(column.heading for column in columns)
    if headed:
        body.insert(0, [column.heading for column in columns])
    widths = {index: max(_width(row[index]) for row in body) for index in used}
    elastic = [index for index in used if columns[index].elastic]
    if cutting := sys.stdout.isatty():
        excess = len(indent) + sum(widths.values()) + len(_GAP) * (len(used) - 1) - shutil.get_terminal_size().columns
        while excess > 0 and elastic and widths[widest := max(elastic, key=widths.__getitem__)] > _NARROWEST:
            widths[widest] -= 1
            excess -= 1
    else:
        widths |= {index: min(widths[index], _WIDEST_PADDING) for index in elastic}

    def cell(text: str, index: int, style: str | None) -> str:
        spare = widths[index] - _width(text)
        if spare < 0 and cutting:
            text = set_cell_size(text, widths[index] - 1) + "…"
        text = styled(text, style) if style else text
        return " " * spare + text if columns[index].right else text + " " * spare

    return [
        indent + _GAP.join(cell(row[i], i, "bold" if headed and not n else columns[i].style) for i in used).rstrip()
        for n, row in enumerate(body)
    ]
