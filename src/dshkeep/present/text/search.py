"""Search hits, under their sessions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from dshkeep.operations.search.search import Hit
from dshkeep.present.language import _
from dshkeep.present.text.style import safe, styled

_SPACES = re.compile(r"\s+")


def hit_lines(hits: Sequence[Hit]) -> Iterator[str]:
    roles = {
        "title": _("in the title"),
        "prompt": _("prompt"),
        "reply": _("reply"),
        "reasoning": _("reasoning"),
        "tool-input": _("tool input"),
        "tool-output": _("tool output"),
        "summary": _("compaction summary"),
    }
    in_turn, trashed = _("turn {turn}, {role}"), _("(in the trash as {item})")
    more = "  " + styled(_("This session has more. Raise --per-session or --limit to see them."), "dim")
    for (id, title, item), group in groupby(hits, lambda hit: (hit.id, hit.title, hit.item)):
        heading = [
            styled(safe(id), "cyan"),
            styled(safe(title or ""), "bold"),
            item and trashed.format(item=safe(item)),
        ]
        yield "  ".join(filter(None, heading))
        for hit in group:
            where = in_turn.format(turn=hit.turn, role=roles[hit.role]) if hit.turn else roles[hit.role]
            start, end = hit.highlight
            pieces = hit.excerpt[:start], hit.excerpt[start:end], hit.excerpt[end:]
            before, found, after = (safe(_SPACES.sub(" ", piece)) for piece in pieces)
            yield f"  {styled(where, 'dim')}  {before}{styled(found, 'red')}{after}"
            if hit.more:
                yield more
