"""`give-up` as documents."""

from __future__ import annotations

from msgspec import Struct

from dshkeep.engine.store import Store
from dshkeep.operations.trash.give_up import give_up, plan_giving_up
from dshkeep.present.change import Change
from dshkeep.present.documents import ItemDocument, trash_documents
from dshkeep.present.language import _
from dshkeep.present.problems import Remark, describe, for_page


class GivingUpDocument(Struct):
    operation: str
    lead: str
    items: list[ItemDocument]
    remarks: list[Remark]


class GaveUp(Struct):
    operation: str


class GiveUpChange(Change[GivingUpDocument, GaveUp]):
    def __init__(self, store: Store, operation: str) -> None:
        self.store, self._operation = store, operation

    def plan(self) -> GivingUpDocument:
        plan = plan_giving_up(self.store, self._operation)
        lead = _("Give up {operation}. What it has done stays done, and what is in the trash stays there.")
        if for_page.get():
            lead = _("What it has done stays done, and what is in the trash stays there.")
        items = trash_documents(self.store, plan.staying)
        remarks = list(map(describe, plan.remarks))
        return GivingUpDocument(plan.operation, lead.format(operation=plan.operation), items, remarks)

    def apply(self, digest: str) -> GaveUp:
        return GaveUp(give_up(self.store, self._operation).operation)
