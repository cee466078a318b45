"""Documents for the page: those that `--json` prints, with the engine's decisions about them added."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import structs

from dshkeep.dsh.session import Session
from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.kinds import Kind
from dshkeep.operations.common.request import Request
from dshkeep.operations.sessions.rm import Remove
from dshkeep.present.doctor import ReportDocument
from dshkeep.present.documents import ItemDocument, PlanDocument, ResultDocument


class Proposal(PlanDocument):
    request: Request
    """What to send to `apply`, with the digest."""
    needs_consent: bool


class Applied(ResultDocument, kw_only=True):
    undoable: bool
    has_news: bool
    """It says something that the plan did not, so the dialog stays open."""


class Diagnosis(ReportDocument):
    moved_from: str | None
    """A project folder that seems to have moved, to offer as the start of `mv`."""


class TrashRow(ItemDocument, kw_only=True):
    parent_title: str | None
    """A subagent's parent, in DSH's store or else in the trash."""


def proposal(plan: PlanDocument, request: Request, settings: Settings) -> Proposal:
    if isinstance(request, Remove) and not plan.stops:
        request = structs.replace(request, stop=False)  # Work that begins after the plan was shown must not be stopped.
    return Proposal(**structs.asdict(plan), request=request, needs_consent=_needs_consent(plan, settings))


def applied(result: ResultDocument) -> Applied:
    return Applied(
        **structs.asdict(result),
        undoable=result.applied and result.plan.action == "trash",
        has_news=bool(result.pending or result.unreached) or len(result.copies) > len(result.plan.copies),
    )


def trash_rows(items: list[ItemDocument], stored: Mapping[str, Session]) -> list[TrashRow]:
    trashed = {item.id: item for item in items}

    def parent_title(item: ItemDocument) -> str | None:
        if item.kind not in ("subagent", "teammate") or not item.parent:
            return None
        parent = stored.get(item.parent) or trashed.get(item.parent)
        return parent.label or parent.title if parent else None

    return [TrashRow(**structs.asdict(item), parent_title=parent_title(item)) for item in items]


def diagnosis(report: ReportDocument) -> Diagnosis:
    codes = "project-gone", "project-empty", "foreign-workspace"
    moved = (each for each in report.unfixable + report.notes if each["code"] in codes)
    return Diagnosis(**structs.asdict(report), moved_from=next((each.get("path") for each in moved), None))


def _count_chosen(plan: PlanDocument) -> int:
    """The plan's sessions, but for the subagents that only go along with another."""
    ids = {item.id for item in plan.items if item.kind != "data"}
    return len(ids - {item.id for item in plan.items if item.kind in ("subagent", "teammate") and item.parent in ids})


def _needs_consent(plan: PlanDocument, settings: Settings) -> bool:
    """Undo takes back neither a purge nor stopped work, and a plan that falls short of the request needs explaining."""
    codes = {remark["code"] for remark in plan.remarks}
    if plan.action == "purge" or plan.stops or plan.skipped or not plan.items:
        return True
    if any(code == "scratch-unkept" or code.startswith("lost-") for code in codes):
        return True
    if plan.action == "trash" and _count_chosen(plan) > 1:
        return True
    if all(item.content == Kind.MARK for item in plan.items):
        return bool(codes or plan.spared)
    only_deletions = all(item.is_deletion for item in plan.items)
    if plan.action == "restore":
        return bool(codes - {"back-in-context"}) or (plan.verb == "restore" and not only_deletions)
    return settings.confirm_before_delete or not only_deletions
