"""What the terminal, the page and the slash commands ask for. Each verb declares its request beside its operation."""

from __future__ import annotations

from msgspec import Struct

from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store


class Request(Struct, frozen=True, tag_field="verb", forbid_unknown_fields=True):
    """The page can set every field of a verb that it may plan, so no field may waive a safeguard unasked."""

    def plan(self, store: Store) -> Plan:
        """Only reads. It runs once to show the plan, and again under the lock to apply it."""
        raise NotImplementedError
