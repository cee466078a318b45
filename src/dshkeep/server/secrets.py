"""Finding secrets from the page."""

from __future__ import annotations

from collections.abc import Callable

from dshkeep.present.problems import describe
from dshkeep.server.call import Call


def _secrets(call: Call) -> object:
    from dshkeep.operations.secrets.scan import find_secrets

    return {"findings": find_secrets(call.store), "remarks": list(map(describe, call.told))}


METHODS: dict[str, Callable[[Call], object]] = {"sessions.secrets": _secrets}
