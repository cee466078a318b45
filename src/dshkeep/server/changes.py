"""The changes that the page may ask for, and planning and applying them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from dshkeep.engine.apply import apply, planned
from dshkeep.engine.plan import Plan
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.sessions.rm import Removal, plan_removal
from dshkeep.operations.trash.purge import Purge, plan_purge
from dshkeep.operations.trash.restore import plan_restore
from dshkeep.operations.trash.undo import plan_undo
from dshkeep.present.documents import PlanDocument, ResultDocument, plan_document, result_document
from dshkeep.present.problems import describe
from dshkeep.server.call import Call


class Request(Struct, tag_field="verb", forbid_unknown_fields=True):
    def plan(self, call: Call) -> Plan:
        raise NotImplementedError


class Remove(Request, tag="rm"):
    ids: tuple[str, ...]
    team: bool = False
    family: bool = False
    purge: bool = False
    stop: bool = False
    asked_from: str | None = None

    def plan(self, call: Call) -> Plan:
        removal = Removal(
            self.ids,
            team=self.team,
            family=self.family,
            purge=self.purge,
            stop=self.stop,
            asked_from=self.asked_from,
        )
        return plan_removal(call.store, removal)


class RemoveSubagents(Remove, tag="rm"):
    def plan(self, call: Call) -> Plan:
        plan = super().plan(call)
        if other := next((session for session in plan.sessions if not session.is_subagent), None):
            raise Problem("not-a-subagent", id=other.id, title=other.title)
        return plan


class Undo(Request, tag="undo"):
    operation: str

    def plan(self, call: Call) -> Plan:
        return plan_undo(call.store, self.operation)


class Restore(Request, tag="restore"):
    ids: tuple[str, ...]

    def plan(self, call: Call) -> Plan:
        return plan_restore(call.store, self.ids)


class EmptyTrash(Request, tag="purge"):
    ids: tuple[str, ...] = ()
    everything: bool = False

    def plan(self, call: Call) -> Plan:
        return plan_purge(call.store, Purge(self.ids, self.everything))


class _Change(Struct):
    request: dict[str, object]
    digest: str = ""


def preview(call: Call, request: Request) -> PlanDocument:
    plan = plan_document(call.store.home, planned(call.store, lambda _: request.plan(call)))
    plan.remarks += _remarks(call)
    return plan


def carry_out(call: Call, request: Request, digest: str) -> ResultDocument:
    result = result_document(call.store.home, apply(call.store, lambda _: request.plan(call), digest))
    result.plan.remarks += _remarks(call)
    return result


def _remarks(call: Call) -> list[dict[str, object]]:
    return [describe(problem) for problem in {repr(problem): problem for problem in call.told}.values()]


def _request(call: Call, allowed: tuple[type[Request], ...]) -> Request:
    fields = call.params(_Change).request
    for shape in allowed:
        if shape.__struct_config__.tag == fields.get("verb"):
            return call._replace(raw_params=fields).params(shape)
    raise BadUsage("bad-request", cause=f"this component has no verb {fields.get('verb')!r}")


def _plan(allowed: tuple[type[Request], ...], call: Call) -> PlanDocument:
    return preview(call, _request(call, allowed))


def _apply(allowed: tuple[type[Request], ...], call: Call) -> ResultDocument:
    return carry_out(call, _request(call, allowed), call.params(_Change).digest)


def change_methods(component: str, *allowed: type[Request]) -> dict[str, Callable[[Call], object]]:
    return {f"{component}.plan": partial(_plan, allowed), f"{component}.apply": partial(_apply, allowed)}
