"""`archive`, `unarchive`, `pin` and `unpin`: DSH's marks, in bulk."""

from __future__ import annotations

from typing import ClassVar

from msgspec import UNSET, UnsetType

from dshkeep.dsh.profile.configuration import STORAGES
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import ARCHIVED, PINNED
from dshkeep.engine.edits.set_mark import Deed, SetMark, harm_of_archiving
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.common.filters import Filters, select, understood
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey


class Marking(Request, frozen=True):
    deed: ClassVar[Deed]
    leaves: ClassVar[tuple[str, ...]] = ()
    """The lists that it takes a session off."""

    ids: tuple[str, ...]
    filters: Filters | UnsetType = UNSET
    piped: bool = False
    """Another program chose the ids, so they count as a filter, and none selects nothing."""

    def plan(self, store: Store) -> Plan:
        filters = Filters() if self.filters is UNSET else self.filters
        if not self.ids and self.piped:
            return Plan(self.deed)
        if not self.ids and not filters:
            raise BadUsage("nothing-to-mark", verb=self.deed)
        survey = Survey(store)
        survey.catalog.require_in_sight(STORAGES)
        found = select(
            survey, understood(survey, filters, reading=False), map(survey.find, self.ids) if self.ids else None
        )
        if found and (refusal := survey.stores.cannot_mark()):
            raise refusal
        is_named = bool(self.ids) and not self.piped
        chosen, left = [], []
        for session in {each.id: survey.catalog.by_id[each.id] for each in found}.values():
            if not self.changes(survey, session):
                continue
            if (reason := self.objection(survey, session, is_named)) is None:
                chosen.append(session)
            elif is_named or reason.code != "not-in-sidebar":
                left.append(reason)
        if is_named and not chosen and len(left) == 1:
            raise left[0]
        marks = survey.stores.marks([session.id for session in chosen], store.absent_marks())
        take, remarks = [], []
        for session in chosen:
            lost = {name: place for name, place in marks[session.id].lists.items() if name in self.leaves}
            item = Item(Kind.MARK, survey.subject(session), edit=SetMark(self.deed, lost).stored())
            take.append(Family([item]))
            if lost and self.deed == "archive":
                remarks.append(item.problem("archiving-unpins"))
        skipped, spared = (left, []) if is_named else ([], left)
        return Plan(self.deed, take=take, skipped=skipped, spared=spared, remarks=remarks)

    def changes(self, survey: Survey, session: Session) -> bool:
        raise NotImplementedError

    def objection(self, survey: Survey, session: Session, is_named: bool) -> Problem | None:
        return None


class Archive(Marking, frozen=True, tag="archive"):
    deed, leaves = "archive", (PINNED,)

    def changes(self, survey: Survey, session: Session) -> bool:
        return session.id not in survey.archived

    def objection(self, survey: Survey, session: Session, is_named: bool) -> Problem | None:
        if not is_named and session.id in survey.pinned:
            return Problem("pinned-not-archived", id=session.id, title=session.title)
        return _not_in_sidebar(survey, session) or harm_of_archiving(survey.store, survey.stores, session)


class Unarchive(Marking, frozen=True, tag="unarchive"):
    deed, leaves = "unarchive", (ARCHIVED,)

    def changes(self, survey: Survey, session: Session) -> bool:
        return session.id in survey.archived


class Pin(Marking, frozen=True, tag="pin"):
    deed = "pin"

    def changes(self, survey: Survey, session: Session) -> bool:
        return session.id not in survey.pinned

    def objection(self, survey: Survey, session: Session, is_named: bool) -> Problem | None:
        if session.id in survey.archived:
            return Problem("archived-has-no-pin", id=session.id, title=session.title)
        return _not_in_sidebar(survey, session)


class Unpin(Marking, frozen=True, tag="unpin"):
    deed, leaves = "unpin", (PINNED,)

    def changes(self, survey: Survey, session: Session) -> bool:
        return session.id in survey.pinned


MARKINGS: dict[str, type[Marking]] = {each.deed: each for each in (Archive, Unarchive, Pin, Unpin)}


def _not_in_sidebar(survey: Survey, session: Session) -> Problem | None:
    if session.is_subagent or survey.leftover(session):
        return Problem("not-in-sidebar", id=session.id, title=session.label or session.title)
    return None
