"""A change as the terminal and the server see it: a document to show, and a way to apply what was shown."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct, structs

from dshkeep.engine.apply import Planner, apply, planned
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.operations.inventory.labels import labelled
from dshkeep.present.documents import PlanDocument, ResultDocument, plan_document, result_document
from dshkeep.present.problems import Remark

Shown = TypeVar("Shown")
Done = TypeVar("Done", bound=Struct | None)


class Change(ABC, Generic[Shown, Done]):
    store: Store
    digest = ""
    """Empty for a change that has no use for one."""
    permanent = False
    is_empty = False
    needs_consent = True
    skips = False
    """Something that was asked for cannot be done."""
    works_in_sandbox = False

    @abstractmethod
    def plan(self) -> Shown:
        """Only reads. It also sets the attributes above that depend on the plan."""

    @abstractmethod
    def apply(self, digest: str) -> Done: ...

    def unapplied(self, shown: Shown) -> dict[str, object]:
        """The fields of the result if it does not go ahead."""
        return {}


class TrashChange(Change[PlanDocument, ResultDocument]):
    """Any change that is made of trash items, as that of every `Request` is."""

    def __init__(self, store: Store, planner: Planner, more_remarks: Callable[[], list[Remark]] = list) -> None:
        self.store, self._planner, self._more_remarks = store, planner, more_remarks

    def _labelled(self, store: Store) -> Plan:
        return labelled(store, self._planner(store))

    def plan(self) -> PlanDocument:
        plan = plan_document(self.store.home, planned(self.store, self._labelled))
        plan.remarks += self._more_remarks()
        self.digest, self.permanent = plan.digest, plan.action == "purge"
        self.is_empty, self.skips = not plan.items, bool(plan.skipped)
        return plan

    def apply(self, digest: str) -> ResultDocument:
        result = result_document(self.store.home, apply(self.store, self._labelled, digest))
        result.plan.remarks += self._more_remarks()
        self.skips = bool(result.plan.skipped)
        return result

    def unapplied(self, shown: PlanDocument) -> dict[str, object]:
        return structs.asdict(ResultDocument(shown))
