"""`du` as text."""

from __future__ import annotations

from collections.abc import Sequence

from dshkeep.operations.sessions.du import Usage
from dshkeep.present import words
from dshkeep.present.language import _
from dshkeep.present.text.style import safe, styled
from dshkeep.present.text.table import Column, table

_BAR_WIDTH = 20
_FREED_BY = {
    "trash": "dshkeep trash purge --all",
    "leftovers": "dshkeep rm --leftovers",
    "archived": "dshkeep rm --archived",
    "old-generations": "dshkeep gc --old-generations",
    "stale-caches": "dshkeep gc",
    "temp-files": "dshkeep gc",
}


def usage_lines(usage: Usage) -> list[str]:
    lines = [styled(safe(f"{usage.home}: {words.size(usage.bytes)}, {words.sessions(usage.sessions)}"), "bold")]
    if usage.workspaces:
        by_workspace = [(w.bytes, words.sessions(w.sessions), w.workspace or _("(none)")) for w in usage.workspaces]
        lines += ["", _("By workspace"), *_bars(by_workspace)]
    if usage.kinds:
        lines += [
            "",
            _("By kind of data"),
            *_bars([(share.bytes, "", words.kind_of_data(share.kind)) for share in usage.kinds]),
        ]
    rows = [
        (words.size(group.bytes), f"{words.kind_of_data(group.kind)} ({group.count:,})", _FREED_BY.get(group.kind, ""))
        for group in usage.freeable
    ]
    lines += ["", _("Could be freed") if rows else _("There is nothing to free without deleting a session.")]
    return [*lines, *table([Column(right=True), Column(), Column(style="dim")], rows, "  ")]


def _bars(shares: Sequence[tuple[int, str, str]]) -> list[str]:
    total = sum(size for size, _, _ in shares) or 1
    rows = [
        (words.size(size), ("█" * round(_BAR_WIDTH * size / total)).ljust(_BAR_WIDTH, "░"), count, name)
        for size, count, name in shares
    ]
    return table([Column(right=True), Column(style="cyan"), Column(right=True), Column(elastic=True)], rows, "  ")
