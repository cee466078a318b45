"""`turn ls` as text."""

from __future__ import annotations

from collections.abc import Sequence

from dshkeep.operations.turns.ls import Turn
from dshkeep.present import words
from dshkeep.present.language import _
from dshkeep.present.text.style import safe, styled
from dshkeep.present.text.table import Column, short_times, table


def turn_lines(turns: Sequence[Turn]) -> list[str]:
    columns = [
        Column(_("TURN"), right=True, style="cyan"),
        Column(_("WHEN"), minor=2, brief=short_times),
        Column(_("PROMPT"), elastic=True),
        Column(_("REPLY"), elastic=True, minor=5),
        Column(_("TOOLS"), right=True, minor=4),
        Column(_("IMAGES"), right=True, minor=3),
        Column(_("TOKENS"), right=True, minor=1),
        Column(_("STATE"), style="yellow"),
    ]
    rows = [
        (
            str(turn.turn),
            words.local_time(turn.started),
            turn.prompt,
            turn.reply,
            *(f"{count:,}" if count else "" for count in (turn.tool_calls, turn.images, turn.tokens)),
            _state(turn),
        )
        for turn in turns
    ]
    if not rows:
        return [_("The session has no turns.")]
    errors = [
        styled(safe(_("Turn {number} failed: {error}").format(number=turn.turn, error=turn.error)), "red")
        for turn in turns
        if turn.error
    ]
    return [*table(columns, rows), *[""] * bool(errors), *errors]


def _state(turn: Turn) -> str:
    states = (
        (turn.deleted, _("deleted")),
        (turn.summarised, _("summarised")),
        (turn.inherited, _("inherited")),
        (turn.ending is None, _("unfinished")),
        (turn.ending == "error", _("failed")),
        (turn.ending not in (None, "completed", "error"), _("ended early")),
    )
    return ", ".join(name for holds, name in states if holds)
