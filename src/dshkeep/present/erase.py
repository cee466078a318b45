"""An erase as documents."""

from __future__ import annotations

from msgspec import Struct

from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.erase.erase import Erase, Erasure
from dshkeep.operations.erase.plan import Holder
from dshkeep.operations.secrets.scan import values_of
from dshkeep.present.change import Change
from dshkeep.present.problems import Remark, describe


class ErasePlanDocument(Struct):
    matches: int
    places: list[Holder]
    contexts: list[str]
    unreached: list[Remark]
    digest: str


class EraseResultDocument(Struct):
    erased: int
    unreached: list[Remark]
    remarks: list[Remark]


class EraseChange(Change[ErasePlanDocument, EraseResultDocument]):
    permanent = True

    def __init__(self, store: Store, request: Erase) -> None:
        strings = values_of(store, request.findings) if request.findings else [request.text.strip()]
        self.store, self._erasure = store, Erasure(store, strings)

    def plan(self) -> ErasePlanDocument:
        plan = self._erasure.plan()
        # With no match it is still applied, since only that checks the whole disk.
        self.digest, self.needs_consent = plan.digest, bool(plan.hits)
        unreached = list(map(describe, plan.unreached))
        return ErasePlanDocument(plan.matches, plan.hits, plan.contexts, unreached, plan.digest)

    def apply(self, digest: str) -> EraseResultDocument:
        erased = self._erasure.apply(digest)
        remarks = erased.remarks + [Problem("rotate-key")] * bool(erased.matches or erased.unreached)
        return EraseResultDocument(erased.matches, list(map(describe, erased.unreached)), list(map(describe, remarks)))
