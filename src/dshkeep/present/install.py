"""What `install` and `uninstall` will do or did, as the document that `--json` prints and the terminal renders."""

from __future__ import annotations

from msgspec import Struct

from dshkeep.operations.install.install import Change, ProfilePlan
from dshkeep.present.problems import Remark, describe


class ChangeDocument(Struct):
    """`action` is `install`, `upgrade`, `uninstall` or `none`. `before` and `after` are versions."""

    name: str
    path: str
    action: str
    before: str | None
    after: str | None
    running: bool
    needs_restart: bool
    writes: list[str]
    removes: list[str]
    remarks: list[Remark]


class ProfilePlanDocument(Struct):
    profiles: list[ChangeDocument]
    skipped: list[Remark]
    engine: list[str] | None


class ProfileResultDocument(Struct):
    plan: ProfilePlanDocument
    applied: bool
    error: Remark | None


def profile_plan_document(plan: ProfilePlan, engine: list[str] | None) -> ProfilePlanDocument:
    return ProfilePlanDocument(list(map(_change_document, plan.changes)), list(map(describe, plan.skipped)), engine)


def _change_document(change: Change) -> ChangeDocument:
    action = "uninstall" if change.after is None else "upgrade" if change.before else "install"
    paths = {step.path.relative_to(change.folder).as_posix(): step.content for step in change.steps}
    return ChangeDocument(
        name=change.folder.name,
        path=str(change.folder),
        action=action if change.steps else "none",
        before=change.before,
        after=change.after,
        running=change.running,
        needs_restart=change.needs_restart,
        writes=[path for path, content in paths.items() if content is not None],
        removes=[path for path, content in paths.items() if content is None],
        remarks=list(map(describe, change.remarks)),
    )
