"""The plan of `give-up`, for the terminal and the page."""

from __future__ import annotations

from msgspec import Struct

from dshkeep.dsh.home import Home
from dshkeep.operations.trash.give_up import GivingUp
from dshkeep.present.documents import ItemDocument, item_document
from dshkeep.present.language import _
from dshkeep.present.problems import Remark, describe


class GivingUpDocument(Struct):
    operation: str
    lead: str
    items: list[ItemDocument]
    remarks: list[Remark]


def giving_up_document(home: Home, plan: GivingUp) -> GivingUpDocument:
    lead = _("Give up {operation}. What it has done stays done, and what is in the trash stays there.")
    return GivingUpDocument(
        plan.operation,
        lead.format(operation=plan.operation),
        [item_document(home, item) for item in plan.staying],
        list(map(describe, plan.remarks)),
    )
