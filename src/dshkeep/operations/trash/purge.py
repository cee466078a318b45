"""`trash purge` and `rm --purge`: destroy for good, and name the sessions that still repeat the text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from msgspec import structs

from dshkeep.dsh.profile.configuration import SESSIONS
from dshkeep.dsh.sqlite_store import database_files
from dshkeep.engine.kinds import Kind, OnPurge
from dshkeep.engine.lineage import of_lost_sources
from dshkeep.engine.plan import Copy, Family, Plan, Relation
from dshkeep.engine.shared_spills import trashed_logs
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Subject
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.carry.backup.holding import after_purge
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.unused import CLAIMED, NOT_PURGED, freed_by
from dshkeep.operations.inventory.belongings import Belongings
from dshkeep.operations.inventory.citations import referrers
from dshkeep.operations.inventory.holdings import Holding
from dshkeep.operations.inventory.identity import Identities
from dshkeep.operations.trash.items import find_items, with_subagents
from dshkeep.operations.trash.purge_warnings import warnings_for
from dshkeep.operations.trash.turn_copies import forks_with_turns, holding_the_same_rows


class Purge(Request, frozen=True, tag="purge"):
    ids: tuple[str, ...] = ()
    everything: bool = False
    deleted_before: int | None = None
    now: bool = False
    """Do not wait a day for a DSH that cannot tell which attachments it needs."""

    def plan(self, store: Store) -> Plan:
        if sum((bool(self.ids), self.everything, self.deleted_before is not None)) != 1:
            raise BadUsage("purge-what")
        chosen = trashed = store.trashed()
        if self.ids:
            chosen = _named(store, trashed, self.ids)
        elif self.deleted_before is not None:
            chosen = [item for item in trashed if item.deleted < self.deleted_before]
        return for_good(Survey(store), Plan("purge", destroy=chosen), now=self.now)


def _named(store: Store, trashed: Sequence[Item], typed: Sequence[str]) -> list[Item]:
    try:
        return [item for items in find_items(trashed, typed) for item in items]
    except Problem as problem:
        if problem.code != "not-in-trash":
            raise
        try:
            id = Ids(store.catalog.by_id).resolve(str(problem.details["text"]))
        except Problem:
            raise problem from None
        raise Problem("purge-not-deleted", id=id, title=store.catalog.by_id[id].title) from None


def for_good(survey: Survey, plan: Plan, *, now: bool = False) -> Plan:
    """`plan`, made permanent and widened to all else that we hold, or DSH has left, of the same sessions."""
    # A session that we cannot see may be a fork that needs the spilled output.
    survey.catalog.require_in_sight(SESSIONS)
    trashed = survey.store.trashed()
    sessions = {item.subject.id: item.subject for item in plan.items if item.kind.on_purge is OnPurge.SESSION}
    leaving = {item.subject.id for item in plan.taken}
    identities = Identities(survey.store, trashed)
    related = [
        item
        for item in trashed
        if ((same := sessions.get(item.subject.id)) and identities.is_about(item, same) and not _is_the_projects(item))
        or (item.subject.owner in leaving and item.kind is Kind.SESSION)
    ]
    related += holding_the_same_rows(survey.store, trashed, plan.destroy, identities)
    destroy = with_subagents(trashed, [*plan.destroy, *related], any_operation=True)
    newer = [item for item in destroy if item.kind.on_purge is OnPurge.NEVER]
    destroy = [item for item in destroy if item.kind.on_purge is not OnPurge.NEVER]
    sessions |= {item.subject.id: item.subject for item in destroy if item.kind.on_purge is OnPurge.SESSION}
    gone = [subject for id, subject in sessions.items() if id not in survey.catalog.by_id]
    their_logs = [item for item in destroy if item.subject.id not in survey.catalog.by_id]
    belongings = Belongings(survey, [], gone, their_logs, for_good=True)
    residue = [Family([item]) for item in map(belongings.residue, gone) if item]
    doomed = {item.subject.id for item in plan.taken if item.kind is Kind.SESSION} | {item.key for item in destroy}
    residue += _freed_spills(survey, [*plan.take, *residue], doomed)
    freed, held, reasons = freed_by(survey.store, structs.replace(plan, destroy=destroy), now=now)
    held_keys = {item.key for item in held}
    destroy = [item for item in destroy if item.key not in held_keys]
    remarks = [*plan.remarks, *belongings.remarks, *warnings_for(survey.store, [*plan.taken, *destroy])]
    remarks += [each for each in reasons if each.code not in (*NOT_PURGED, *CLAIMED)]
    spared = [*plan.spared, *(each for each in reasons if each.code in CLAIMED)]
    skipped = [*plan.skipped, *(each for each in reasons if each.code in NOT_PURGED)]
    skipped += [item.problem("newer-item", item=item.key, lasting=True) for item in newer]
    remarks += [Problem("sqlite-unchecked")] if destroy + plan.taken and database_files(survey.store.home) else []
    remarks += after_purge(survey.store, [*plan.taken, *destroy])
    copies = _copies(survey, trashed, sessions) if sessions else []
    named = {*sessions, *(copy.subject.id for copy in copies)}
    copies += {
        copy.subject.id: copy for copy in forks_with_turns(survey, destroy) if copy.subject.id not in named
    }.values()
    told_of = {*sessions, *(item.subject.id for item in destroy if item.kind.on_purge is OnPurge.ROWS)}
    named |= {*told_of, *(copy.subject.id for copy in copies)}
    copies += {
        each.id: Copy(Subject(each.id, each.title), "reference", each.id not in survey.catalog.by_id)
        for each in referrers(survey.store, told_of)
        if each.id not in named
    }.values()
    take = [*plan.take, *residue, *(Family([item]) for item in freed)]
    return structs.replace(
        plan,
        verb="purge",
        take=take,
        destroy=destroy,
        permanent=True,
        copies=copies,
        remarks=remarks,
        skipped=skipped,
        spared=spared,
    )


def _freed_spills(survey: Survey, taken: Sequence[Family], doomed: set[str]) -> list[Family]:
    inventory = survey.inventory
    known = {part.path for family in taken for item in family.items for part in item.parts}
    parts = (inventory.part(Holding("spill", str(file.path))) for file in inventory.temp.freed_by(doomed))
    freed = tuple(part for part in parts if part.path not in known)
    return [Family([Item(Kind.SPILLS, Subject.data("spills"), freed)])] if freed else []


def _is_the_projects(item: Item) -> bool:
    """The files that `scratch keep` replaced are the user's own, and may have no other copy."""
    return item.kind.on_purge is OnPurge.ONLY_IF_NAMED and bool(item.parts)


def _copies(survey: Survey, trashed: Sequence[Item], doomed: dict[str, Subject]) -> list[Copy]:
    """A fork repeats its source's history; a parent and its subagent repeat the task and the answer."""
    present = survey.catalog.by_id
    others = {item.subject.id: item.subject for item in trashed if item.kind is Kind.SESSION}
    others |= {id: survey.subject(session) for id, session in present.items()}
    heirs = defaultdict(list)
    for subject in others.values():
        if subject.seeded:
            heirs[subject.parent].append(subject)
    relations: dict[str, Relation] = {}
    first_child: dict[str, int] = {}
    for subject in sorted(doomed.values(), key=lambda subject: subject.created):
        # A task and its answer are often passed on word for word, all the way from the root and back.
        line = subject
        while line.owner and line.owner not in first_child:
            relations.setdefault(line.owner, "parent")
            first_child[line.owner] = line.created
            line = others.get(line.owner, Subject(line.owner))
        # A fork's first rows are those of its source, of its source's source, and so on.
        line = subject
        while line.seeded and line.parent and relations.get(line.parent) != "source":
            relations[line.parent] = "source"
            line = others.get(line.parent, Subject(line.parent))
    for id in (queue := [*doomed, *relations]):
        for heir in heirs.pop(id, ()):
            # A fork that a parent made before the subagent existed cannot mention it.
            if id in doomed or relations.get(id) != "parent" or heir.created >= first_child[id]:
                relations.setdefault(heir.id, "fork")
                queue.append(heir.id)
    for id, other in others.items():
        # The doctor keeps a copy that went on differently as `<id>-2`.
        if (original := doomed.get(id.rpartition("-")[0])) and original.created == other.created:
            relations.setdefault(id, "fork")
    # A fork's source may be gone, or unnamed. Then only the rows tell who its relatives are.
    if any(each.seeded and each.parent not in others for each in (*others.values(), *doomed.values())):
        logs = [*present.values(), *trashed_logs(survey.store, trashed)]
        lineage = of_lost_sources(logs)
        for log in (log for log in logs if log.id in doomed):
            for relative in lineage.relatives(log):
                relations.setdefault(relative.id, "fork" if relative.seeded else "source")
    holders = others.keys() - doomed.keys()
    return [Copy(others[id], how, id not in present) for id, how in relations.items() if id in holders]
