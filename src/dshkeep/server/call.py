"""What a method is given, and planning and applying a request for the page or a slash command."""

from __future__ import annotations

from typing import NamedTuple, TypeVar

import msgspec

from dshkeep.engine.apply import apply, planned
from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.common.request import Request
from dshkeep.present.documents import PlanDocument, ResultDocument, plan_document, result_document
from dshkeep.present.problems import Remark, describe

T = TypeVar("T")


class Call(NamedTuple):
    component: str
    store: Store
    settings: Settings
    told: list[Problem]
    """What the engine has remarked so far."""

    def remarks(self) -> list[Remark]:
        return [describe(problem) for problem in {repr(problem): problem for problem in self.told}.values()]


def parsed(fields: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as error:
        raise BadUsage("bad-request", cause=str(error)) from None


def preview(call: Call, request: Request) -> PlanDocument:
    plan = plan_document(call.store.home, planned(call.store, request.plan))
    plan.remarks += call.remarks()
    return plan


def carry_out(call: Call, request: Request, digest: str) -> ResultDocument:
    result = result_document(call.store.home, apply(call.store, request.plan, digest))
    result.plan.remarks += call.remarks()
    return result
