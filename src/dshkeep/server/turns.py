"""The `turns` component's methods."""

from __future__ import annotations

from collections.abc import Callable

from dshkeep.dsh.edit.delete_turns import SummaryChoice
from dshkeep.engine.plan import Plan
from dshkeep.operations.turns.rm import TurnRemoval, choices, plan_turn_removal
from dshkeep.server.call import Call
from dshkeep.server.changes import Request, Undo, change_methods


class RemoveTurns(Request, tag="turn-rm"):
    session: str
    turns: tuple[int, ...]
    summary: SummaryChoice | None = None
    summary_text: str | None = None
    with_notices: bool = False
    with_subagents: bool = False

    def plan(self, call: Call) -> Plan:
        along = self.with_notices, self.with_subagents
        return plan_turn_removal(
            call.store, TurnRemoval(self.session, self.turns, self.summary, self.summary_text, *along)
        )


METHODS: dict[str, Callable[[Call], object]] = {
    "turns.choices": lambda call: choices(call.store, call.params(TurnRemoval)),
    **change_methods("turns", RemoveTurns, Undo),
}
