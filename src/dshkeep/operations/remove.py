"""`rm`: which sessions go, with which subagents, and which must stay."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from dshkeep.dsh.lock import is_live
from dshkeep.dsh.session import Session
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.belongings import Belongings
from dshkeep.operations.filters import Filters, select
from dshkeep.operations.purge import for_good
from dshkeep.operations.survey import Survey


class Removal(Struct, frozen=True):
    ids: tuple[str, ...] = ()
    filters: Filters = Filters()
    team: bool = False
    family: bool = False
    purge: bool = False


def plan_removal(store: Store, request: Removal) -> Plan:
    if not request.ids and not request.filters:
        raise BadUsage("nothing-selected")
    survey = Survey(store)
    catalog = survey.catalog
    chosen = select(survey, request.filters, map(survey.find, request.ids) if request.ids else None)
    skipped: list[Problem] = []
    spared: list[Problem] = []
    if not request.ids:
        chosen = [session for session in chosen if not _is_protected(survey, session, spared, skipped)]
    families = []
    for top in _tops(survey, _widened(survey, chosen, request)):
        members = catalog.with_subagents(top)
        if not request.ids and any(_is_protected(survey, member, spared, skipped) for member in members):
            continue
        if refusal := next(filter(None, map(_refusal, members)), None):
            skipped.append(_about(top, refusal))
        else:
            families.append([folder for member in members for folder in catalog.folders_of(member.id)])
    if skipped and not families and len(skipped) == 1:
        raise skipped[0]
    belongings = Belongings(survey, [session for family in families for session in family])
    take = [Family([belongings.of_session(session) for session in family], family) for family in families]
    plan = Plan("rm", take=take, skipped=_once_each(skipped), spared=_once_each(spared))
    return for_good(survey, plan) if request.purge else plan


def _widened(survey: Survey, chosen: list[Session], request: Removal) -> list[Session]:
    if request.family:
        chosen = [survey.catalog.root(session) for session in chosen]
    if request.team or request.family:
        # For --family this matters when the root has gone: its orphans are one family still.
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
    """A filter never selects a pinned or busy session, or its subagents."""
    line = [session, *survey.catalog.owners(session)]
    for ids, code, reasons in ((survey.pinned, "session-pinned", spared), (survey.live, "session-live", skipped)):
        if holder := next((each for each in line if each.id in ids), None):
            reasons.append(Problem(code, id=holder.id, title=holder.title))
            return True
    return False


def _refusal(session: Session) -> Problem | None:
    if session.problem == "newer-format":
        return Problem("newer-format", id=session.id, title=session.title, found=session.format)
    if is_live(session.folder):
        return Problem("session-live", id=session.id, title=session.title)
    return None


def _about(top: Session, refusal: Problem) -> Problem:
    if refusal.details["id"] == top.id:
        return refusal
    return Problem(refusal.code, **{**refusal.details, "id": top.id, "title": top.title, "via": refusal.details["id"]})


def _once_each(problems: list[Problem]) -> list[Problem]:
    return list({problem.details["id"]: problem for problem in problems}.values())
