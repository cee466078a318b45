"""Search hits, under their sessions."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby

from dshkeep.operations.search.search import Hit
from dshkeep.present.language import _
from dshkeep.present.text.style import safe, styled, uncoloured

_SPACES = re.compile(r"\s+")


def hit_lines(hits: Sequence[Hit], of_one_session: bool = False) -> Iterator[str]:
    roles = {
        "title": _("in the title"),
        "prompt": _("prompt"),
        "reply": _("reply"),
        "reasoning": _("reasoning"),
        "tool-input": _("tool input"),
        "tool-output": _("tool output"),
        "summary": _("compaction summary"),
        "notice": _("notice"),
        "error": _("error"),
    }
    in_turn = _("turn {turn}, {role}")
    more = (
        _("This session has more. Raise --per-session or --limit to see them.")
        if of_one_session
        else _("This session has more. To see them all, search with --session {id}")
    )
    for _session, group in groupby(hits, lambda hit: (hit.id, hit.title, hit.item)):
        yield _heading((own := list(group))[0])
        for hit in own:
            where = in_turn.format(turn=hit.turn, role=roles[hit.role]) if hit.turn else roles[hit.role]
            start, end = hit.highlight
            pieces = hit.excerpt[:start], hit.excerpt[start:end], hit.excerpt[end:]
            before, found, after = (safe(_SPACES.sub(" ", uncoloured(piece))) for piece in pieces)
            yield f"  {styled(where, 'dim')}  {before}{styled(found, 'red')}{after}"
            if hit.more:
                yield "  " + styled(more.format(id=_argument(hit.item or hit.id)), "dim")


def reading_hint(hit: Hit) -> str:
    command = " ".join(filter(None, ["dshkeep cat", _argument(hit.item or hit.id), str(hit.turn or "")]))
    return styled(_("To read the first hit: {command}").format(command=command), "dim")


def _argument(text: str) -> str:
    return shlex.quote(safe(text))


def _heading(hit: Hit) -> str:
    notes = []
    if hit.kind in ("subagent", "teammate") and hit.parent:
        words = _("(subagent of {parent})") if hit.kind == "subagent" else _("(teammate of {parent})")
        notes.append(
            words.format(parent=safe(f'"{hit.parent_title}", {hit.parent}' if hit.parent_title else hit.parent))
        )
    if hit.archived:
        notes.append(_("(archived)"))
    if hit.item:
        notes.append(_("(in the trash as {item})").format(item=safe(hit.item)))
    title = hit.title and styled(safe(hit.title), "bold")
    return "  ".join(filter(None, [styled(safe(hit.id), "cyan"), title, *notes]))
