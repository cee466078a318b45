"""What a method is given."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import msgspec

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.common.request import Request
from dshkeep.present.change import TrashChange
from dshkeep.present.problems import Remark, describe

T = TypeVar("T")


class Call(NamedTuple):
    component: str
    store: Store
    settings: Settings
    told: list[Problem]
    """What the engine has remarked so far."""
    send_part: Callable[[object], None]
    """Gives the caller a piece of the answer ahead of the reply, if it asked for that."""
    cancelled: threading.Event
    """The caller has lost interest. Only a method that changes nothing may heed it."""

    def remarks(self) -> list[Remark]:
        return [describe(problem) for problem in {repr(problem): problem for problem in self.told}.values()]

    def change(self, request: Request) -> TrashChange:
        return TrashChange(self.store, request.plan, self.remarks)


def parsed(fields: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as error:
        raise BadUsage("bad-request", cause=str(error)) from None
