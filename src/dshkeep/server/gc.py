"""The Reclaim tab, the preview of retention, and the plugin's regular housekeeping."""

from __future__ import annotations

from collections.abc import Callable

from dshkeep.engine.plan import Plan
from dshkeep.operations.gc import retention
from dshkeep.operations.gc.gc import plan_reclaim
from dshkeep.present.documents import plan_document
from dshkeep.server.call import Call
from dshkeep.server.changes import Request


class Reclaim(Request, tag="gc"):
    chosen: tuple[str, ...] = ()

    def plan(self, call: Call) -> Plan:
        return plan_reclaim(call.store, self.chosen)


def _preview(call: Call) -> object:
    planners = {"trash": retention.plan_trashing, "purge": retention.plan_purging}
    return {name: plan_document(call.store.home, plan(call.store, call.settings)) for name, plan in planners.items()}


METHODS: dict[str, Callable[[Call], object]] = {
    "sessions.retention": _preview,
    "sessions.keepHouse": lambda call: retention.keep_house(call.store, call.settings),
}
