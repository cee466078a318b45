"""`gc`: what nothing needs any more, by category. It goes to the trash, or if asked, for good."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from dshkeep.dsh import attachments
from dshkeep.dsh.home import LOCK_NAME
from dshkeep.dsh.session import Session
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Category, Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.claims import Claims
from dshkeep.operations.gc.generations import continued_log_remarks, superseded_logs
from dshkeep.operations.gc.temp_leftovers import half_written, settled, temp_leftovers
from dshkeep.operations.gc.unused import CLAIMED, attachment_items, name_item, uncited_names, unknown_citers
from dshkeep.operations.inventory.belongings import Belongings
from dshkeep.operations.inventory.citations import Citations, citations
from dshkeep.operations.sessions.rm import RemoveWhole

_COUNTED_BY_FILE = (Kind.RESIZED, Kind.TEMP, Kind.SPILLS)
OPTIONAL = ("orphans", "old-generations")
MISSING = "missing"
"""Chosen by a user who has removed so many sessions by hand that it looks like a folder out of sight."""


class Gc(Request, frozen=True, tag="gc"):
    chosen: tuple[str, ...] = ()
    """Those of the `OPTIONAL` categories that go too, and `MISSING`."""
    purge: bool = False
    """For good, instead of to the trash."""
    now: bool = False
    """As for `Purge`."""

    def plan(self, store: Store) -> Plan:
        if MISSING in self.chosen:
            store.trust_absence()
        store.refresh()
        store.catalog.require_in_sight()
        unused, resized, reasons = _attachments(store, self)
        store.catalog.require_in_sight()  # A drive may have gone while the logs were read.
        survey = Survey(store)
        orphans, takes_orphans = Plan("rm"), "orphans" in self.chosen
        with suppress(Problem):  # No orphan could be taken, as when the only one is open in DSH.
            if any(session.is_subagent and survey.leftover(session) for session in survey.catalog.sessions):
                request = RemoveWhole((), Filters(orphans=True), purge=self.purge and takes_orphans, now=self.now)
                orphans = request.plan(store)
        leaving = {session.id for session in orphans.sessions} if takes_orphans else set()
        roomy = [
            session
            for session in survey.catalog.sessions
            if session.has_other_files
            and not session.refusal
            and session.id not in survey.live
            and session.id not in leaving
        ]
        residue = _residue(survey)
        groups = {
            "unused-attachments": unused,
            "stale-resized": resized,
            "stale-caches": [Family([item]) for item in residue if item.kind is Kind.FILES],
            "lock-only": _lock_only(survey),
            "temp-files": [*_loose(store, Kind.TEMP, half_written(survey, roomy)), *temp_leftovers(survey, leaving)],
            "stale-spills": [Family([item]) for item in residue if item.kind is Kind.SPILLS],
            "old-generations": list(_generations(survey, roomy)),
            "orphans": orphans.take,
        }
        plan = Plan("purge", permanent=True) if self.purge else Plan("gc")
        for reason in reasons:
            is_short = reason.code == "attachments-unknown"
            (plan.spared if reason.code in CLAIMED else plan.skipped if is_short else plan.remarks).append(reason)
        plan.remarks.extend(problem for session in roomy for problem in continued_log_remarks(session))
        plan.remarks.extend(survey.inventory.temp.remarks)
        if leaving:
            plan.remarks.extend(orphans.remarks)
            plan.destroy.extend(orphans.destroy)
            plan.copies.extend(orphans.copies)
        for name, families in groups.items():
            if items := [item for family in families for item in family.items if item.kind is not Kind.FREED]:
                goes = name not in OPTIONAL or name in self.chosen
                count = sum(len(item.parts) if item.kind in _COUNTED_BY_FILE else 1 for item in items)
                plan.categories.append(Category(name, count, sum(item.size for item in items), name in OPTIONAL, goes))
                plan.take.extend(families if goes else ())
        return plan


def _parts(store: Store, role: str, paths: Iterable[Path]) -> tuple[Part, ...]:
    return tuple(Part(role, store.home.portable(path), path.lstat().st_size) for path in paths)


def _loose(store: Store, kind: Kind, paths: Iterable[Path]) -> list[Family]:
    parts = _parts(store, kind.value, settled(store, paths))
    return [Family([Item(kind, Subject.data(kind.value), parts)])] if parts else []


def _attachments(store: Store, request: Gc) -> tuple[list[Family], list[Family], list[Problem]]:
    home, unused, remarks = store.home, list[Item](), list[Problem]()
    # The copies first: one that is made after the images were listed would look stale.
    copies = set(attachments.all_resized(home))
    stored = attachments.resized_copies(home, attachments.all_ids(home))
    if stored:
        claims = Claims(store, now=request.now)
        cited = citations(store, stored)
        if cited.unreadable:
            remarks = unknown_citers(cited.unreadable)
        else:
            unused, remarks = _uncited(store, stored, cited, claims, for_good=request.purge)
    else:
        store.refresh(thoroughly=True)
    stale = copies.difference(*stored.values())
    return [Family([item]) for item in unused], _loose(store, Kind.RESIZED, stale), remarks


def _uncited(
    store: Store, stored: dict[str, set[Path]], cited: Citations, claims: Claims, *, for_good: bool
) -> tuple[list[Item], list[Problem]]:
    ids = stored.keys() - cited.users.keys() - claims.ids
    names = uncited_names(store, cited.users, cited.names.keys() | claims.names)
    reasons, count = claims.reasons(stored.keys() - cited.users.keys()), len(ids) + len(names)
    if claims.must_wait and for_good:
        # Reusing an object leaves its times as they were, so not even an old one is safe.
        return [], reasons + ([Problem("attachments-unknown", count=count)] if count else [])
    if claims.must_wait:
        objects = {id: attachments.objects(store.home, id) for id in ids}
        # An upload's name is a hard link with the upload's times, so only its folder tells how old the name is.
        old = set(settled(store, [*(path for paths in objects.values() for path in paths), *(n.parent for n in names)]))
        ids, names = {id for id in ids if old.issuperset(objects[id])}, [name for name in names if name.parent in old]
    items = attachment_items(store, Kind.UNUSED, {id: stored[id] for id in ids})
    items += [name_item(store, Kind.UNUSED, name) for name in names]
    return items, reasons + ([Problem("attachments-new", count=count - len(items))] if count > len(items) else [])


def _residue(survey: Survey) -> list[Item]:
    """What gone sessions have left. The temp folder is shared between homes, so only ids that this home knew count."""
    store = survey.store
    known = {
        *filter(None, (*survey.inventory.caches, *survey.inventory.legacy)),
        *(id for ids in survey.stores.lists.values() for id in ids),
    }
    known |= {id for operation in store.journal.history([]) for id in operation.sessions}
    known -= {*survey.residents, *(item.subject.id for item in store.trashed() if item.folder)}
    gone = [Subject(id) for id in sorted(known) if survey.catalog.is_gone(id)]
    items = []
    if not gone:
        return []
    for item in filter(None, map(Belongings(survey, [], gone).residue, gone)):
        # A scratch folder has a wait of its own.
        cached = tuple(part for part in item.parts if part.role in ("cache", "legacy", "converted"))
        if cached or (item.marks and (item.marks.lists or item.marks.tasks)):
            items.append(structs.replace(item, parts=cached))
        if spills := tuple(part for part in item.parts if part.role == "spill"):
            items.append(Item(Kind.SPILLS, item.subject, spills))
    return items


def _lock_only(survey: Survey) -> list[Family]:
    empty = [
        session
        for session in survey.catalog.sessions
        if session.problem == "no-log"
        and set(os.listdir(session.folder)) <= {LOCK_NAME}
        and survey.leftover(session)
        and len(survey.catalog.folders_of(session.id)) == 1
    ]
    if not empty:
        return []
    belongings = Belongings(survey, empty)
    families = [Family([belongings.of_session(session)], [session]) for session in empty]
    return [family for family in families if all(part.role != "scratch" for part in family.items[0].parts)]


def _generations(survey: Survey, sessions: list[Session]) -> Iterator[Family]:
    for session in sessions:
        if not session.problem and (parts := _parts(survey.store, "generation", sorted(superseded_logs(session)))):
            yield Family([Item(Kind.GENERATIONS, survey.subject(session), parts)], [session])
