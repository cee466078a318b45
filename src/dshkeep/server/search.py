"""The manager's search."""

from __future__ import annotations

from collections.abc import Callable

from dshkeep.operations.common.filters import Filters
from dshkeep.operations.search.search import Search, search
from dshkeep.present.problems import describe
from dshkeep.server.call import Call


def _search(call: Call) -> object:
    call.store.refresh(thoroughly=True)
    hits = search(call.store, call.params(Search), Filters())
    return {"hits": hits, "remarks": list(map(describe, call.told))}


METHODS: dict[str, Callable[[Call], object]] = {"sessions.search": _search}
