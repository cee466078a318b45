"""`du`: where the home's bytes are, and which of them could be freed."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, structs

from dshkeep.dsh import legacy
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.gc import Gc
from dshkeep.operations.inventory.attached import AttachmentInfo

_LARGEST = 10


class WorkspaceUsage(Struct):
    workspace: str | None
    sessions: int
    bytes: int


class Share(Struct):
    kind: str
    bytes: int


class Freeable(Share):
    count: int


class LargeSession(Struct):
    id: str
    title: str | None
    bytes: int
    attachment_bytes: int
    shared_bytes: int


class Usage(Struct):
    """`kinds` add up to `bytes`. The groups in `freeable` do not overlap."""

    home: str
    bytes: int
    sessions: int
    workspaces: list[WorkspaceUsage]
    kinds: list[Share]
    freeable: list[Freeable]
    attachments: list[Share]
    """By who uses them. They add up to the kind of that name."""
    unreadable: int
    """How many sessions' logs may cite more than could be read."""
    largest_sessions: list[LargeSession]
    largest_attachments: list[AttachmentInfo]


def disk_usage(store: Store) -> Usage:
    store.citing = True
    survey = Survey(store, lenient=True)
    sizes, counts = Counter[str | None](), Counter[str | None]()
    infos = sorted(map(survey.info, survey.catalog.sessions), key=lambda info: (-info.bytes, info.id))
    size_of = {info.path: info.bytes for info in infos}
    for session in survey.catalog.sessions:
        sizes[session.cwd] += size_of[session.folder]
        counts[session.cwd] += 1
    kinds = [Share(kind, size) for kind, size in _by_kind(survey).most_common() if size]
    freeable, unsent = _freeable(survey, size_of), _unsent(survey)
    return Usage(
        home=str(store.home.root),
        bytes=sum(share.bytes for share in kinds),
        sessions=len(survey.catalog.sessions),
        workspaces=[WorkspaceUsage(path, counts[path], size) for path, size in sizes.most_common()],
        kinds=kinds,
        freeable=freeable,
        attachments=_by_use(
            survey, sum(share.bytes for share in kinds if share.kind == "attachments"), unsent.values()
        ),
        unreadable=len(survey.attached.unreadable),
        largest_sessions=[
            LargeSession(it.id, it.label or it.title, it.bytes, it.attachment_bytes, it.shared_bytes)
            for it in infos[:_LARGEST]
        ],
        largest_attachments=[unsent.get(each.id, each) for each in survey.attached.largest(_LARGEST)],
    )


def _unsent(survey: Survey) -> dict[str, AttachmentInfo]:
    """What no log cites yet, but a running DSH is about to send. `gc` spares the same."""
    found = {}
    for claim in survey.store.hosts.unlogged()[0]:
        if (info := survey.attached.info(claim.id.removeprefix("sha256:"), claim.name or "")).use == "uncited":
            session = survey.catalog.by_id.get(claim.session or "")
            found[info.id] = structs.replace(info, use="unsent", session=claim.session, title=session and session.title)
    return found


def _by_use(survey: Survey, total: int, unsent: Iterable[AttachmentInfo]) -> list[Share]:
    sizes = survey.attached.by_use()
    sizes["unsent"] = sum(each.bytes for each in unsent)
    sizes["uncited"] += total - sum(sizes.values())  # Less the unsent, and with whatever else lies there.
    return [Share(f"{use}-attachments", size) for use, size in sizes.items() if size > 0]


def _by_kind(survey: Survey) -> Counter[str]:
    home, sessions = survey.store.home, survey.catalog.sessions
    places = {
        # First, since a name in the trash can be a link to an upload that stays.
        "attachments": [home.root / "attachments"],
        "trash": [survey.store.trash.folder],
        "caches": [home.storages / "session_projcache", home.storages / legacy.FILE_NAMES[0], home.root / "cache"],
        "profiles": [home.root / "profiles"],
        "other": [home.storages, home.sessions, home.root],
    }
    counted, inodes = {session.folder for session in sessions}, set[tuple[int, int]]()
    sizes = Counter({kind: _size_once(paths, counted, inodes) for kind, paths in places.items()})
    sizes["logs"] = sum(session.size for session in sessions)
    sizes["spills"] = survey.inventory.temp.size()
    folders = (each.path for held in survey.inventory.scratch.values() for each in held if each.role == "scratch")
    sizes["scratch"] = _size_once(map(Path, folders), counted, inodes)
    return sizes


def _size_once(roots: Iterable[Path], counted: set[str], inodes: set[tuple[int, int]]) -> int:
    """Bytes under `roots`, less the paths in `counted`, to which the roots are added. Hard links count once."""
    total = 0
    for root in map(str, roots):
        queue = [] if root in counted else [root]
        counted.add(root)
        if queue and os.path.isfile(root):
            total += os.path.getsize(queue.pop())
        for folder in queue:
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in (entry for entry in entries if entry.path not in counted):
                    if entry.is_dir(follow_symlinks=False):
                        queue.append(entry.path)
                    # Not the entry's own `stat`, which on Windows counts no links.
                    elif (status := os.lstat(entry)).st_nlink < 2 or (status.st_dev, status.st_ino) not in inodes:
                        inodes.add((status.st_dev, status.st_ino))
                        total += status.st_size
    return total


def _freeable(survey: Survey, size_of: dict[str, int]) -> list[Freeable]:
    store, catalog = survey.store, survey.catalog
    plan = Plan("gc")
    with suppress(Problem):  # While `gc` refuses, it frees nothing.
        plan = Gc(("old-generations",)).plan(store)
    taken = Counter[str]()
    for item in (item for item in plan.taken if item.kind is Kind.GENERATIONS):
        taken[item.subject.id] += item.size
    in_trash = [item.size for item in store.trashed() if item.kind is not Kind.MARK]
    groups: dict[str, list[int]] = {"trash": in_trash, "leftovers": [], "archived": []}
    for session in catalog.sessions:
        if survey.leftover(session):
            groups["leftovers"].append(size_of[session.folder] - taken[session.id])
        elif not session.refusal and catalog.root(session).id in survey.archived:
            groups["archived"].append(size_of[session.folder] - taken[session.id])
    if groups["trash"] and not survey.attached.unreadable:
        groups["trash"][0] += survey.attached.by_use()["trashed"]  # They lie elsewhere, and go with a purge of all.
    return [
        *(Freeable(kind, sum(group), len(group)) for kind, group in groups.items() if group),
        # Orphans and folders with only a lock are among the leftovers.
        *(Freeable(it.kind, it.bytes, it.count) for it in plan.categories if it.kind not in ("orphans", "lock-only")),
    ]
