"""`rm`: which sessions go, with which subagents, and which must stay."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable
from io import FileIO

from msgspec import UNSET, UnsetType, structs

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import Json, rows_of_type
from dshkeep.dsh.profile.configuration import SESSIONS, STORAGES
from dshkeep.dsh.session import Session
from dshkeep.engine import subagent_lists
from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.settings import settings_for_deleting
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage, Mention, Problem
from dshkeep.operations.common.filters import Filters, select, understood
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.inventory.belongings import Belongings
from dshkeep.operations.trash.purge import for_good

_RECENT_DAYS = 7
_MOST_NAMED = 3


class Remove(Request, frozen=True, tag="rm"):
    ids: tuple[str, ...]
    filters: Filters | UnsetType = UNSET
    team: bool = False
    family: bool = False
    purge: bool = False
    stop: bool = False
    asked_from: str | None = None
    """The session whose chip or slash command asks."""
    now: bool = False
    """As for `Purge`."""
    piped: bool = False
    """Another program chose the ids, so they count as a filter, and none selects nothing."""

    def plan(self, store: Store) -> Plan:
        filters = Filters() if self.filters is UNSET else self.filters
        if not self.ids and self.piped:
            return Plan("rm")
        if not self.ids and not filters:
            raise BadUsage("nothing-selected")
        survey = Survey(store)
        catalog = survey.catalog
        # The stores say what is pinned, and only the absence of its parent makes an orphan.
        catalog.require_in_sight(STORAGES, *([SESSIONS] if filters.orphans or filters.leftovers else []))
        chosen = select(
            survey, understood(survey, filters, reading=False), map(survey.find, self.ids) if self.ids else None
        )
        skipped: list[Problem] = []
        spared: list[Problem] = []
        is_named = bool(self.ids) and not self.piped
        if not is_named:
            chosen = [session for session in chosen if not _is_protected(survey, session, spared, skipped)]
        read_only = self.asked_from if self.asked_from and _is_read_only(survey, self.asked_from) else None
        families = []
        for top in _tops(survey, _widened(survey, chosen, self)):
            members = catalog.with_subagents(top)
            if not is_named and any(_is_protected(survey, member, spared, skipped) for member in members):
                continue
            refusals = (_refusal(survey, member, self.stop) for member in members)
            if refusal := _held_by_owner(survey, top, read_only) or next(filter(None, refusals), None):
                skipped.append(_about(top, refusal))
            else:
                families.append([folder for member in members for folder in catalog.folders_of(member.id)])
        if not families and len(skipped := _once_each(skipped)) == 1:
            raise skipped[0]
        plan = structs.replace(_taking(survey, families, self), skipped=_once_each(skipped), spared=_once_each(spared))
        return for_good(survey, plan, now=self.now) if self.purge else plan


class RemoveSubagents(Remove, frozen=True, tag="rm"):
    """For the component that may delete nothing else."""

    def plan(self, store: Store) -> Plan:
        plan = super().plan(store)
        if other := next((session for session in plan.sessions if not session.is_subagent), None):
            raise Problem("not-a-subagent", id=other.id, title=other.title)
        return plan


class RemoveWhole(Remove, frozen=True, tag="rm"):
    """For `gc`: list entries and caches go too, whatever the settings say."""


def _taking(survey: Survey, families: list[list[Session]], request: Remove) -> Plan:
    leaving = [session for family in families for session in family]
    settings = Settings() if request.purge or isinstance(request, RemoveWhole) else settings_for_deleting(survey.store)
    keep_listed, keep_cache = not settings.clean_workspace_registry, not settings.clean_projection_cache
    belongings = Belongings(survey, leaving, keep_cache=keep_cache, for_good=request.purge)
    listings = _listings(survey, [family[0] for family in families])
    take = []
    for family in families:
        items = [belongings.of_session(session) for session in family]
        items[0].listing = listings.get(family[0].id)
        take.append(Family(items, family, tuple(each.id for each in family if each.id in survey.residents)))
    stops = [
        Problem("stops-work", id=session.id, title=session.title, work=survey.residents[session.id].work)
        for session in leaving
        if session.id in survey.busy
    ]
    parents = (survey.catalog.by_id.get(family[0].parent or "") for family in families if family[0].is_subagent)
    fixed = {parent.id: parent.title for parent in parents if parent and parent.refusal}
    remarks = [
        *belongings.remarks,
        *(
            Problem("queue-purged" if request.purge else "queue-kept", id=each.id, title=each.title, count=count)
            for each in leaving
            if each.id in survey.residents and (count := survey.residents[each.id].queued)
        ),
        *(Problem("parent-keeps-listing", id=id, title=title) for id, title in fixed.items()),
    ]
    return Plan(
        "rm",
        take=take,
        warnings=_warnings(survey, families),
        stops=stops,
        remarks=remarks,
        keep_listed=keep_listed,
        keep_cache=keep_cache,
    )


def _warnings(survey: Survey, families: list[list[Session]]) -> list[Problem]:
    """What a range, a list of ids or "all idle" easily takes in by mistake."""
    since = time.time_ns() // 1_000_000 - _RECENT_DAYS * 86_400_000
    pinned = [session for family in families for session in family if session.id in survey.pinned]
    of_pinned: dict[str, Session] = {}
    of_recent: dict[str, Session] = {}
    for family in families:
        owners = list(survey.catalog.owners(family[0]))
        if owner := next((each for each in owners if each.id in survey.pinned), None):
            of_pinned |= {member.id: owner for member in family}
        elif owner := next((each for each in reversed(owners) if each.last_active >= since), None):
            of_recent |= {member.id: owner for member in family}
    return [
        Problem(code, count=len(causes), sessions=_first_few(causes.values()), **more)
        for code, causes, more in (
            ("holds-pinned", {session.id: session for session in pinned}, {}),
            ("holds-subagents-of-pinned", of_pinned, {}),
            ("holds-subagents-of-recent", of_recent, {"days": _RECENT_DAYS}),
        )
        if causes
    ]


def _first_few(sessions: Iterable[Session]) -> list[Mention | str]:
    names = list({each.id: Mention(each.id, each.label or each.title) for each in sessions}.values())
    return [*names[:_MOST_NAMED], *(["…"] if len(names) > _MOST_NAMED else [])]


def _listings(survey: Survey, tops: list[Session]) -> dict[str, Json | None]:
    """The rows by which surviving parents list these subagents."""
    children = defaultdict(list)
    for top in tops:
        if top.is_subagent and top.parent in survey.catalog.by_id:
            children[top.parent].append(top.id)
    found = (subagent_lists.entries_of(survey.store, survey.catalog.by_id[id], ids) for id, ids in children.items())
    return {child: entry for entries in found for child, entry in entries.items()}


def _widened(survey: Survey, chosen: list[Session], request: Remove) -> list[Session]:
    if request.family:
        chosen = [survey.catalog.root(session) for session in chosen]
    if request.team or request.family:
        # `--family` needs the siblings too when the root has gone, since its orphans are still one family.
        parents = dict.fromkeys(session.parent for session in chosen if session.is_subagent and session.parent)
        chosen = chosen + [sibling for parent in parents for sibling in survey.catalog.subagents(parent)]
    return chosen


def _tops(survey: Survey, chosen: Iterable[Session]) -> list[Session]:
    """Those of `chosen` that do not already go with another, oldest first."""
    tops: dict[str, Session] = {}
    by_depth = sorted((len(list(survey.catalog.owners(each))), each.created, each.id) for each in chosen)
    for session in (survey.catalog.by_id[id] for _, _, id in by_depth):
        if not any(owner.id in tops for owner in survey.catalog.owners(session)):
            tops[session.id] = session
    return list(tops.values())


def _is_protected(survey: Survey, session: Session, spared: list[Problem], skipped: list[Problem]) -> bool:
    """A filter never selects a pinned or busy session, or its subagents. Without the plugin, open may mean busy."""
    line = [session, *survey.catalog.owners(session)]
    for ids, code, reasons in (
        (survey.pinned, "session-pinned", spared),
        (survey.busy, "spared-busy", spared),
        (survey.out_of_reach, "session-live", skipped),
    ):
        if holder := next((each for each in line if each.id in ids), None):
            reasons.append(Problem(code, id=holder.id, title=holder.title))
            return True
    return False


def _refusal(survey: Survey, session: Session, stop: bool) -> Problem | None:
    named = {"id": session.id, "title": session.title}
    if refusal := session.refusal or survey.stores.refusal(session.id, session.title):
        return refusal
    if (holder := survey.store.hosts.holder(session.id)) is None:
        return survey.store.hosts.live_refusal(session)
    settings, work = holder.hello.settings, survey.residents[session.id].work
    if settings.block_active:
        return Problem("open-blocked", **named)
    if refusal := holder.hello.refusal("delete-subagents" if session.is_subagent else "delete-open", **named):
        return refusal
    if work and not (stop and settings.stop_activity):
        return Problem("session-busy" if settings.stop_activity else "busy-blocked", **named, work=work)
    return None


def _held_by_owner(survey: Survey, top: Session, read_only: str | None) -> Problem | None:
    if read_only and any(owner.id == read_only for owner in survey.catalog.owners(top)):
        return Problem("read-only-session", id=top.id, title=top.label or top.title)
    lead = survey.residents.get(top.parent or "")
    if lead and top.is_subagent and top.id in lead.team:
        return Problem("team-member", id=top.id, title=top.label or top.title)
    return None


def _is_read_only(survey: Survey, id: str) -> bool:
    if resident := survey.residents.get(id):
        return resident.mode == "read-only"
    if not (log_path := survey.find(id).log_path):
        return False
    with FileIO(log_path) as log:
        modes = [row.data.get("mode") for chunk in frames.chunks(log) for row in rows_of_type(chunk, "sandbox/mode")]
    return modes[-1:] == ["read-only"]


def _about(top: Session, refusal: Problem) -> Problem:
    if refusal.details["id"] == top.id:
        return refusal
    return Problem(refusal.code, **{**refusal.details, "id": top.id, "title": top.title, "via": refusal.details["id"]})


def _once_each(problems: list[Problem]) -> list[Problem]:
    return list({problem.details["id"]: problem for problem in problems}.values())
