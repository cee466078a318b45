"""Putting the plugin into profiles, and taking it out.

There is no journal. DSH can start after every step, and planning again finds the steps that are left.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.dsh.profile.manifest import (
    DESKTOP,
    MANIFEST,
    PATCH,
    WEB,
    Manifest,
    new_web_profile,
    profile_folders,
    web_folder,
)
from dshkeep.engine.disk import Disk
from dshkeep.engine.profile_lock import clear_abandoned_lock, profile_locked
from dshkeep.engine.scratch import Verdict, read_verdict, verdict_path
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.jsonio import as_node_writes
from dshkeep.operations.install.effects import Isolated, Leftover, isolation_after_install, leftovers
from dshkeep.operations.install.profiles import (
    PACKAGE,
    installed_profiles,
    installed_version,
    running_profiles,
    version_of,
)

BUNDLE = Path(__file__).parents[2] / "bundle"
# DSH loads the second copy. The first is what pnpm restores it from, should the user add another plugin.
_COPIES = (f"vendor/{PACKAGE}-bundle", f"node_modules/{PACKAGE}")
_ORIGINAL = f"vendor/{PACKAGE}.original"


class Step(NamedTuple):
    path: Path
    content: bytes | None
    """None removes what is there."""


class ProfileSteps(NamedTuple):
    folder: Path
    before: str | None
    after: str | None
    """The plugin's version."""
    running: bool
    steps: list[Step]
    remarks: list[Problem]

    @property
    def needs_restart(self) -> bool:
        """A running DSH keeps the code that it has loaded."""
        loaded = any(step.path.suffix == ".js" or step.path.name == "engine.json" for step in self.steps)
        return self.running and self.before is not None and self.after is not None and loaded


class ProfilePlan(NamedTuple):
    changes: list[ProfileSteps]
    skipped: list[Problem]
    verdict: Verdict | None = None
    isolated: Sequence[Isolated] = ()
    leftovers: Sequence[Leftover] = ()

    @property
    def work(self) -> list[tuple[Path, list[Path]]]:
        return [(change.folder, [step.path for step in change.steps]) for change in self.changes if change.steps]


def plan_install(home: Home, profile: str | None, command: list[str]) -> ProfilePlan:
    files = _bundle_files() | {"engine.json": as_node_writes({"command": command}, 2) + b"\n"}

    def plan(folder: Path, running: bool) -> ProfileSteps:
        steps = list(_install_steps(folder, files))
        return ProfileSteps(folder, installed_version(folder), version_of(BUNDLE), running, steps, [])

    is_first = not any(each.installed for each in installed_profiles(home))
    verdict, isolated = isolation_after_install(home, afresh=is_first)
    return _plan(home, profile, plan)._replace(verdict=verdict, isolated=isolated)


def plan_uninstall(home: Home, profile: str | None) -> ProfilePlan:
    def plan(folder: Path, running: bool) -> ProfileSteps:
        remarks: list[Problem] = []
        steps = list(_uninstall_steps(folder, remarks)) if (folder / MANIFEST).exists() else []
        return ProfileSteps(folder, installed_version(folder), None, running, steps, remarks)

    return _plan(home, profile, plan)._replace(leftovers=leftovers(home))


def apply_to_profiles(store: Store, planner: Callable[[], ProfilePlan], shown: ProfilePlan) -> None:
    try:
        with store.locked(), ExitStack() as locks:
            for change in shown.changes:
                if change.steps:
                    locks.enter_context(profile_locked(store.disk, change.folder))
                else:  # An earlier run may have been killed after its last step.
                    clear_abandoned_lock(store.disk, change.folder)
            plan = planner()
            if (plan.work, plan.isolated) != (shown.work, shown.isolated):
                raise Problem("profile-changed")
            # Before the plugin is there to read it.
            if plan.work and plan.verdict and plan.verdict != read_verdict(store.home):
                store.disk.write(verdict_path(store.home), jsonio.encode(plan.verdict))
                store.disk.sync()
            for change in plan.changes:
                _apply(store.disk, change)
            if left := planner().work:
                raise Problem("profile-unfinished", cause=str(left[0][1][0]))
    except OSError as error:
        raise Problem("profile-unfinished", cause=cause_of(error)) from None


def _apply(disk: Disk, change: ProfileSteps) -> None:
    for path, content in change.steps:
        if content is None:
            disk.remove(path)
        else:
            disk.write(path, content)
        disk.sync()
    if change.steps:
        disk.sweep(change.folder)


def _plan(home: Home, profile: str | None, plan: Callable[[Path, bool], ProfileSteps]) -> ProfilePlan:
    running = running_profiles(home)
    changes, skipped = [], []
    for folder in _chosen(home, profile):
        try:
            change = plan(folder, folder.name in running)
            if change.steps and change.running and folder.name == DESKTOP:
                raise Problem("desktop-open")
            changes.append(change)
        except Problem as problem:
            skipped.append(problem)
    return ProfilePlan(changes, skipped)


def _chosen(home: Home, name: str | None) -> list[Path]:
    existing = profile_folders(home)
    if name is None:
        return [existing[each] for each in (WEB, DESKTOP) if each in existing] or [web_folder(home)]
    name = DESKTOP if name.lower() == DESKTOP else name
    if name in existing:
        return [existing[name]]
    if name == WEB:
        return [web_folder(home)]
    if name == DESKTOP:
        raise Problem("no-desktop-profile")
    raise Problem("unknown-profile", profile=name, candidates=sorted({WEB, *existing}))


def _bundle_files() -> dict[str, bytes]:
    if not (BUNDLE / "core.js").is_file():
        raise Problem("bundle-missing", path=str(BUNDLE))
    return {path.relative_to(BUNDLE).as_posix(): path.read_bytes() for path in BUNDLE.rglob("*") if path.is_file()}


def _install_steps(folder: Path, files: dict[str, bytes]) -> Iterator[Step]:
    path = folder / MANIFEST
    if path.exists():
        manifest = Manifest.read(path)
    else:
        new = new_web_profile()
        yield from (Step(folder / name, content) for name, content in new.items() if not (folder / name).exists())
        manifest = Manifest(new[MANIFEST])
    if not manifest.names(PACKAGE):
        yield from _write(folder / _ORIGINAL, manifest.raw)
    for copy in (folder / name for name in _COPIES):
        if _is_link_or_file(copy):
            # `dsh plugin add` leaves a link. DSH must not look for the bundle between its removal and our copy.
            if manifest.names(PACKAGE):
                manifest = manifest.without(PACKAGE)
                yield Step(path, manifest.raw)
            yield Step(copy, None)
            yield from (Step(copy / name, files[name]) for name in _in_safe_order(files))
        else:
            for name in _in_safe_order(files):
                yield from _write(copy / name, files[name])
            yield from (Step(stale, None) for stale in _others(copy, {copy / name for name in files}))
    if (listed := manifest.adding(PACKAGE, f"file:{_COPIES[0]}")) is not manifest:
        yield Step(path, listed.raw)


def _uninstall_steps(folder: Path, remarks: list[Problem]) -> Iterator[Step]:
    manifest = Manifest.read(folder / MANIFEST)
    if manifest.names(PACKAGE):
        yield Step(folder / MANIFEST, _as_it_was(manifest.without(PACKAGE), folder / _ORIGINAL).raw)
    try:
        yield from _without_our_rows(folder / PATCH)
    except (OSError, ValueError) as error:
        remarks.append(Problem("patch-kept", path=str(folder / PATCH), cause=cause_of(error)))
    ours = [folder / name for name in (*_COPIES, _ORIGINAL)]
    yield from (Step(path, None) for path in ours if os.path.lexists(path))
    for parent in sorted({path.parent for path in ours}):
        if parent.is_dir() and not _is_link_or_file(parent) and set(parent.iterdir()) <= set(ours):
            yield Step(parent, None)


def _as_it_was(manifest: Manifest, original: Path) -> Manifest:
    """The bytes from before we were installed, unless something else has changed since."""
    try:
        earlier = Manifest.read(original)
    except Problem:
        return manifest
    return earlier if earlier.means_the_same_as(manifest) else manifest


def _without_our_rows(path: Path) -> Iterator[Step]:
    if path.exists() and PACKAGE.encode() in (raw := path.read_bytes()):
        from dshkeep.dsh.profile.patch_file import without_rows

        ids = set(re.findall(r"\bid: ([\w-]+)", (BUNDLE / PATCH).read_text("utf-8")))
        yield from _write(path, without_rows(raw, ids))


def _in_safe_order(files: dict[str, bytes]) -> list[str]:
    """What names other files comes after them."""
    return sorted(files, key=lambda name: (name == MANIFEST, name == PATCH, name))


def _write(path: Path, content: bytes) -> Iterator[Step]:
    if not path.is_file() or path.read_bytes() != content:
        yield Step(path, content)


def _others(folder: Path, ours: set[Path]) -> Iterator[Path]:
    if not folder.is_dir():
        return
    for child in sorted(set(folder.iterdir()) - ours):
        if any(path.is_relative_to(child) for path in ours):
            yield from _others(child, ours)
        else:
            yield child


def _is_link_or_file(path: Path) -> bool:
    """Windows junctions included."""
    return os.path.lexists(path) and (not path.is_dir() or path.resolve() != path.parent.resolve() / path.name)
