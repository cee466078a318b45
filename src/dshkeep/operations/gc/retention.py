"""What happens without being asked: retention, once it is turned on, and the second look at freed attachments."""

from __future__ import annotations

import time
from contextlib import suppress
from functools import partial

from msgspec import structs

from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import PINNED, owner_of
from dshkeep.engine.apply import Planner, apply, planned
from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.plan import Plan
from dshkeep.engine.scratch import scratches
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc import unused
from dshkeep.operations.scratch.keep import never_kept
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.purge import for_good


def _cutoff(days: float) -> float:
    """Nothing is older than the cutoff of a rule that is off."""
    return (time.time() - days * 86_400) * 1000 if days > 0 else 0


def plan_trashing(store: Store, settings: Settings) -> Plan:
    store.refresh(thoroughly=True)
    store.catalog.require_in_sight()
    survey = Survey(store)
    catalog = survey.catalog
    guarded = {*survey.pinned, *survey.live, *survey.residents}
    guarded |= {owner_of(task) or "" for task in survey.stores.tasks.values()}
    guarded |= {id for id, record in scratches(store.home).items() if never_kept(store, record)}

    def is_due(top: Session, days: float) -> bool:
        members, cutoff = catalog.with_subagents(top), _cutoff(days)
        is_old = all(0 < member.last_active < cutoff and not member.problem for member in members)
        return is_old and guarded.isdisjoint(each.id for each in (*members, *catalog.owners(top)))

    ids = tuple(
        session.id
        for session in catalog.sessions
        if (session.is_subagent and is_due(session, settings.retain_subagent_days))
        or (session.id in survey.archived and is_due(session, settings.retain_archived_days))
    )
    return structs.replace(Remove(ids).plan(store), verb="retention") if ids else Plan("retention")


def plan_purging(store: Store, settings: Settings) -> Plan:
    store.catalog.require_in_sight()
    trashed, cutoff = store.trashed(), _cutoff(settings.retain_trash_days)
    owners = {item.subject.id: item.subject.owner for item in trashed}
    guarded: set[str | None] = {item.subject.id for item in trashed if _is_precious(item)}
    # A purge takes a session's subagents, and all else that the trash holds of it, along.
    guarded |= {item.subject.id for item in trashed if item.folder and item.deleted >= cutoff}
    while not guarded.issuperset(above := {owners.get(id or "") for id in guarded}):
        guarded |= above
    old = [item for item in trashed if item.deleted < cutoff]
    staying = guarded & owners.keys()  # A subagent stays with the parent that it went to the trash with.
    return _purging(
        store, [item for item in old if item.subject.id not in guarded and item.subject.owner not in staying]
    )


def _is_precious(item: Item) -> bool:
    is_marked = item.marks is not None and (PINNED in item.marks.lists or bool(item.marks.tasks))
    return is_marked or any(part.role == "scratch" and part.files for part in item.parts)


def _purging(store: Store, items: list[Item]) -> Plan:
    plan = for_good(Survey(store), Plan("purge", destroy=items)) if items else Plan("purge")
    # Nobody asked, so what must wait is no failure.
    return structs.replace(plan, skipped=[], remarks=[*plan.remarks, *plan.skipped])


def _automatic(planner: Planner) -> Planner:
    return lambda store: structs.replace(planner(store), automatic=True)


def unasked(store: Store, planner: Planner) -> None:
    if (plan := planned(store, automatic := _automatic(planner))).items:
        apply(store, automatic, plan.digest)


def _in_sight(planner: Planner, store: Store) -> Plan:
    if (plan := planner(store)).items:
        store.catalog.require_in_sight()
    return plan


SECOND_LOOKS = [
    _automatic(partial(_in_sight, planner))
    for planner in (unused.plan_return, lambda store: _purging(store, unused.due(store.trashed())))
]
"""Return the attachments that are cited after all, and destroy those that a purge freed a day ago."""


def look_again(store: Store) -> None:
    for planner in SECOND_LOOKS:
        with suppress(Problem):  # They stay in the trash until the next time.
            unasked(store, planner)


def keep_house(store: Store, settings: Settings) -> None:
    look_again(store)
    if not settings.retention:
        return
    for planner in (plan_purging, plan_trashing):
        unasked(store, partial(planner, settings=settings))
