"""Aligned columns, measured in terminal cells so that Chinese lines up.

A pipe gets every column whole. A terminal that is too narrow gets brief ids and times, then loses minor columns,
and only then has titles cut.
"""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from dshkeep.operations.common.ids import Ids
from dshkeep.present.text.style import safe, styled

_GAP = "  "
_NARROWEST, _LONGEST_USUAL_ID = 12, 14
# No column is dropped to show more than this of a title, or of other text that can be cut or wrapped.
_ENOUGH_OF_A_TITLE, _ENOUGH_OF_THE_REST = 40, 18
# One very long title in a pipe should not pad ten thousand other rows.
_WIDEST_PADDING = 80


class Column(NamedTuple):
    heading: str = ""
    right: bool = False
    elastic: bool = False
    """May be cut to fit a terminal."""
    style: str | None = None
    minor: int = 0
    """May be left out to fit a terminal. The highest goes first."""
    brief: Callable[[Sequence[str]], list[str]] | None = None
    """Gives shorter forms of its cells."""


def short_ids(ids: Sequence[str]) -> list[str]:
    short = Ids(ids).shortened()
    return [short[id] for id in ids]


def short_times(times: Sequence[str]) -> list[str]:
    """The hour for today, else the day."""
    today = date.today().isoformat()
    return [time[11:] if time.startswith(today) else time[:10] for time in times]


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


class _Cells:
    """One column's text, with its heading first if the table has headings."""

    def __init__(self, column: Column, texts: list[str], headed: bool) -> None:
        self.column, self.texts, self.headed = column, [column.heading] * headed + texts, headed
        self.width = max(map(_width, self.texts))
        self.wraps = False

    def briefly(self, is_first: bool) -> _Cells:
        texts = self.texts[self.headed :]
        brief = _Cells(self.column, self.column.brief(texts) if self.column.brief else texts, self.headed)
        brief.wraps = self.wraps
        if is_first and not (self.column.elastic or self.column.right or self.wraps):
            # A few long ids get lines of their own, instead of taking the room from every title.
            usual = [width for width in map(_width, brief.texts) if width <= _LONGEST_USUAL_ID]
            if 2 * len(usual) > len(brief.texts) or brief.width > _ENOUGH_OF_A_TITLE:
                brief.width = max(usual, default=1)
        return brief

    @property
    def wanted(self) -> int:
        if self.wraps or (self.column.elastic and self.column.minor):
            return min(self.width, _ENOUGH_OF_THE_REST)
        return min(self.width, _ENOUGH_OF_A_TITLE) if self.column.elastic else self.width

    def padded(self, text: str, row: int) -> str:
        spare = " " * (self.width - _width(text))
        style = "bold" if self.headed and not row else self.column.style
        text = styled(text, style) if style else text
        return spare + text if self.column.right else text + spare


def table(columns: Sequence[Column], rows: Iterable[Sequence[str]], indent: str = "") -> list[str]:
    """One string for each row. Columns that are empty in every row are left out."""
    headed = any(column.heading for column in columns)
    by_column = zip(columns, zip(*rows, strict=True), strict=False)
    used = [_Cells(column, list(map(safe, texts)), headed) for column, texts in by_column if any(texts)]
    if used and sys.stdout.isatty():
        return _for_terminal(used, indent, shutil.get_terminal_size().columns)
    for cells in used:
        cells.width = min(cells.width, _WIDEST_PADDING) if cells.column.elastic else cells.width
    padded = ([cells.padded(text, row) for row, text in enumerate(cells.texts)] for cells in used)
    return [indent + _GAP.join(row).rstrip() for row in zip(*padded, strict=True)]


def _chosen(whole: list[_Cells], room: int) -> list[_Cells]:
    """The columns that must stay, in brief, and then as much more as there is room for."""
    brief = [cells.briefly(cells is whole[0]) for cells in whole]
    shown = {index: cells for index, cells in enumerate(brief) if not cells.column.minor}

    def fits(index: int, cells: _Cells) -> bool:
        return sum(each.wanted + len(_GAP) for each in (shown | {index: cells}).values()) - len(_GAP) <= room

    for index in sorted(range(len(brief)), key=lambda index: brief[index].column.minor):
        if not fits(index, brief[index]):
            break
        shown[index] = brief[index]
    for index in list(shown):
        if fits(index, whole[index]):
            shown[index] = whole[index]
    return [shown[index] for index in sorted(shown)] or brief[:1]


def _for_terminal(used: list[_Cells], indent: str, screen: int) -> list[str]:
    from dshkeep.present.text.wrap import Verbatim, wrapped

    used[-1].wraps = not (used[-1].column.elastic or used[-1].column.right or used[-1].column.brief)
    shown = _chosen(used, screen - len(indent))
    excess = len(indent) + sum(cells.width + len(_GAP) for cells in shown) - len(_GAP) - screen
    yielding = [cells for cells in shown if cells.column.elastic or cells.wraps]
    while excess > 0 and (wide := [cells for cells in yielding if cells.width > _NARROWEST]):
        # What a column has beyond its needs goes first. Wrapping loses nothing, so it comes before cutting.
        spare = [cells for cells in wide if cells.width > cells.wanted]
        max(spare or wide, key=lambda cells: (bool(spare) and cells.wraps, cells.width)).width -= 1
        excess -= 1
    margin = len(indent) + sum(cells.width + len(_GAP) for cells in shown[:-1])

    def cell(cells: _Cells, row: int) -> str:
        text = cells.texts[row]
        if _width(text) <= cells.width:
            return cells.padded(text, row)
        if cells.column.elastic:
            return cells.padded(set_cell_size(text, cells.width - 1) + "…", row)
        if not cells.wraps:
            return f"{cells.padded(text, row)}\n{indent}{'':{cells.width}}"
        lines = wrapped(text, cells.width)
        if max(map(_width, lines)) <= cells.width:
            return f"\n{'':{margin}}".join(cells.padded(line, row).rstrip() for line in lines)
        # A path or a command: on a line of its own if it fits there.
        below = f"\n{indent}    " if len(indent) + 4 + _width(text) <= screen else ""
        return below + cells.padded(text, row)

    rows = (_GAP.join(cell(cells, row) for cells in shown) for row in range(len(shown[0].texts)))
    return [Verbatim("\n".join(line.rstrip() for line in (indent + row).split("\n"))) for row in rows]
