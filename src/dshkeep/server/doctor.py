"""The manager's Doctor tab."""

from __future__ import annotations

from collections.abc import Callable

from dshkeep.engine.plan import Plan
from dshkeep.operations.doctor.doctor import examine, plan_repair
from dshkeep.operations.doctor.mv import plan_rehoming
from dshkeep.present.doctor import report_document
from dshkeep.server.call import Call
from dshkeep.server.changes import Request


class Repair(Request, tag="repair"):
    ids: tuple[str, ...] = ()

    def plan(self, call: Call) -> Plan:
        return plan_repair(call.store, self.ids)


class Rehome(Request, tag="mv"):
    old: str
    new: str
    ids: tuple[str, ...] = ()

    def plan(self, call: Call) -> Plan:
        return plan_rehoming(call.store, self.old, self.new, self.ids)


METHODS: dict[str, Callable[[Call], object]] = {"sessions.doctor": lambda call: report_document(examine(call.store))}
