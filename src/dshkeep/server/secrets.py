"""Finding secrets from the page."""

from __future__ import annotations

from collections.abc import Callable

from dshkeep.errors import Problem
from dshkeep.present.problems import describe
from dshkeep.server.call import Call


def _secrets(call: Call) -> object:
    from dshkeep.operations.secrets import find_secrets

    unread: list[Problem] = []
    return {"findings": find_secrets(call.store, unread.append), "remarks": list(map(describe, unread))}


METHODS: dict[str, Callable[[Call], object]] = {"sessions.secrets": _secrets}
