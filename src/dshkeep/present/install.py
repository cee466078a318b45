"""What `install` and `uninstall` will do or did, as the document that `--json` prints and the terminal renders."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from dshkeep.engine.store import Store
from dshkeep.operations.install.effects import Isolated, Leftover
from dshkeep.operations.install.install import ProfilePlan, ProfileSteps, apply_to_profiles
from dshkeep.present.change import Change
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


class ProfilePlanDocument(Struct, omit_defaults=True):
    profiles: list[ChangeDocument]
    skipped: list[Remark]
    engine: list[str] | None
    isolation: list[Isolated] = []
    stays: list[Leftover] = []


class InstallChange(Change[ProfilePlanDocument, None]):
    """Also an uninstall, which has no `engine`. In place of a digest, `apply` compares the steps that were shown."""

    works_in_sandbox = True

    def __init__(self, store: Store, planner: Callable[[], ProfilePlan], engine: list[str] | None) -> None:
        self.store, self._planner, self._engine = store, planner, engine

    def plan(self) -> ProfilePlanDocument:
        self._shown = plan = self._planner()
        self.is_empty, self.skips = not plan.work, bool(plan.skipped)
        profiles = list(map(_change_document, plan.changes))
        skipped = list(map(describe, plan.skipped))
        return ProfilePlanDocument(profiles, skipped, self._engine, list(plan.isolated), list(plan.leftovers))

    def apply(self, digest: str) -> None:
        apply_to_profiles(self.store, self._planner, self._shown)


def _change_document(change: ProfileSteps) -> ChangeDocument:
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
