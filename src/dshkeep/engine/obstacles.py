"""What can stand in the way of a trashed item's return. Planning and applying ask the same questions."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from dshkeep.dsh.home import log_format
from dshkeep.dsh.owner import is_ours, other_owner
from dshkeep.engine.access import cannot_place
from dshkeep.engine.disk import first_clash, measure
from dshkeep.engine.edits import edit_of
from dshkeep.engine.edits.edit import Division
from dshkeep.engine.kinds import OnRestore
from dshkeep.engine.scratch import PARENT, is_unseen
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part
from dshkeep.errors import Problem


def obstacle(store: Store, item: Item) -> Problem | None:
    """Why the item cannot return: it would overwrite something, or stop DSH from listing or loading."""
    if item.kind.on_restore is OnRestore.NEVER:
        return item.problem("newer-item", item=item.key, lasting=True)
    if edit := edit_of(item):
        present = store.catalog.by_id.get(item.subject.id) if edit.changes_log else None
        return present.refusal if present and present.refusal else edit.obstacle(store, item)
    if older := [store.home.locate(part.path) for part in item.parts if part.role == "generation"]:
        # By itself it would bring the session back in an old state, or make its id appear twice.
        if (session := store.catalog.by_id.get(item.subject.id)) is None:
            return item.problem("generation-alone")
        if older[0].parent != Path(session.folder):
            return Problem("changed-again", id=session.id, title=session.title)
    closed = out_of_reach(store, item)
    if closed and (len(closed) == len(item.files) or any(part.role == "folder" for part, _ in closed)):
        return closed[0][1]
    if not (part := item.folder) or not (slot := store.trash.slot(item, part)).is_dir():
        return None
    target, subject = store.home.locate(part.path), item.subject
    logs = [name for name in os.listdir(slot) if log_format(name) is not None]
    in_the_way = _link_above(store, target) or first_clash(slot, target)
    if (present := store.catalog.by_id.get(subject.id)) and present.log and logs:
        # Only a half-finished move of this very session may be completed.
        ours = present.folder == str(target) and log_format(present.log) >= max(map(log_format, logs))  # type: ignore[operator,type-var]
        in_the_way = in_the_way or (None if ours else Path(present.folder))
    if in_the_way:
        return Problem("session-exists", id=subject.id, title=subject.title, path=str(in_the_way))
    if logs and store.catalog.compressions and logs[0].endswith(".zstd") not in store.catalog.compressions:
        return Problem("other-compression", id=subject.id, title=subject.title)
    return None


def divided(store: Store, item: Item) -> Division:
    edit = edit_of(item)
    return edit.divide(store, item) if edit else Division(item, [], [])


def out_of_reach(store: Store, item: Item) -> list[tuple[Part, Problem]]:
    """The parts whose place cannot be written, or lies in a project that has gone. The rest can return without them."""
    found = []
    # Attachments are never left behind: without its images, a session would fail every turn.
    for part in (part for part in item.files if part.role != "object"):
        target = store.home.locate(part.path)
        problem = _project_gone(part, target) or (None if store.hosts.is_sandboxed else cannot_place(target))
        if problem and os.path.lexists(store.trash.slot(item, part)):
            found.append((part, problem))
    if problem := next((problem for part, problem in found if part.role == "scratch"), None):
        found += [(part, problem) for part in item.files if part.role == "record" and part not in (p for p, _ in found)]
    return found


def _project_gone(part: Part, target: Path) -> Problem | None:
    if part.role == "scratch" and is_unseen(target.parents[1]):
        return Problem("project-out-of-reach", path=str(target.parents[1]))
    if part.role == "source" and not target.parent.is_dir():
        return Problem("project-out-of-reach", path=str(target.parent))
    return None


def half_destroyed(store: Store, item: Item, condemned: set[str]) -> Problem | None:
    """Whether a failed purge has begun on the item: some part is missing, or smaller than when it was taken."""
    if item.key in condemned or os.path.lexists(store.trash.mark(item)):
        for part in item.parts:
            size, files = measure(slot := store.trash.slot(item, part))
            if not os.path.lexists(slot) or (slot.is_dir() and (size < part.size or files < part.files)):
                return item.problem("half-destroyed", item=item.key)
    return None


def blocked_part(store: Store, slot: Path, target: Path) -> bool:
    return bool(_link_above(store, target) or first_clash(slot, target))


def _link_above(store: Store, target: Path) -> Path | None:
    """A folder between a root and `target` that has become a link, or in the temp folder, someone else's."""
    home = store.home
    is_result = target.parent.parent.name.startswith("dsh-spill-") or target.parent.parent in home.spills
    in_temp = is_result or target.parent.name.startswith("dsh-subprocess-")
    if in_temp:
        between = [folder for folder in target.parents[:2] if folder.name.startswith(("dsh-s", "session-"))]
    else:
        between = [target.parent] if target.parent.parent == home.sessions or target.parent.name == PARENT else []
    for folder in between:
        if os.path.lexists(folder):
            status = folder.lstat()
            if not stat.S_ISDIR(status.st_mode) or (in_temp and not is_ours(status, other_owner(home.root))):
                return folder
    return None
