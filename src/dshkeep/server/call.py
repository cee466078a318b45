"""What a method is given."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeVar

import msgspec

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage, Problem

T = TypeVar("T")


class Call(NamedTuple):
    store: Store
    settings: Settings
    raw_params: Any
    told: list[Problem]
    """What the engine has remarked so far."""

    def params(self, shape: type[T]) -> T:
        try:
            return msgspec.convert(self.raw_params, shape)
        except msgspec.ValidationError as error:
            raise BadUsage("bad-request", cause=str(error)) from None
