"""Plans, results and trash items as the documents that `--json` prints and the terminal renders."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, cast

from msgspec import Struct, field, structs

from dshkeep.dsh.home import Home
from dshkeep.dsh.stores import ARCHIVED, PINNED, Marks
from dshkeep.dsh.times import moment
from dshkeep.engine.catalog import SessionKind
from dshkeep.engine.disk import Disk
from dshkeep.engine.edits import edit_of
from dshkeep.engine.edits.bring_in import BringIn
from dshkeep.engine.edits.empty_folder import EmptyFolder
from dshkeep.engine.edits.place_files import PlaceFiles
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Category, Copy, Label, Outcome, Plan, Relation
from dshkeep.engine.store import Store
from dshkeep.engine.trash import DATA, Item, Part, Trash, attachment_of
from dshkeep.operations.inventory.attached import AttachmentInfo
from dshkeep.operations.inventory.labels import labels, sizes_in_trash
from dshkeep.operations.sessions.du import Freeable, LargeSession, Share, Usage, WorkspaceUsage
from dshkeep.operations.sessions.ls import Details
from dshkeep.operations.trash.undo import HistoryEntry, HistoryState
from dshkeep.present import words
from dshkeep.present.items import attachment_words, held_words, item_words
from dshkeep.present.language import _
from dshkeep.present.problems import Remark, describe
from dshkeep.present.verbs import PlanWords, deed, plan_words

ItemKind = Literal[SessionKind, "data"]


class PathDocument(Struct):
    role: str
    path: str
    bytes: int


class ItemDocument(Struct):
    id: str
    title: str | None
    label: str | None
    kind: ItemKind
    parent: str | None
    workspace: str | None
    bytes: int
    files: int
    created: datetime
    last_active: datetime
    pinned: bool
    archived: bool
    schedules: int
    content: str
    is_deletion: bool
    what: str | None
    item: str | None
    operation: str | None
    deleted: datetime | None
    paths: list[PathDocument]
    attachment_bytes: int = 0
    """Of the images and uploads that only it uses. `bytes` includes them, though they stay put until a purge."""
    session: str | None = None
    """For an attachment, whose `title` is its file name: the session that had it, if that is known."""


class CopyDocument(Struct):
    id: str
    title: str | None
    relation: Relation
    trashed: bool


class CategoryDocument(Category, frozen=True):
    name: str


class PlanDocument(Struct):
    """`action` is what happens to the items, whichever verb asked."""

    verb: str
    action: Literal["trash", "restore", "purge"]
    words: PlanWords | None
    undoes: str | None
    bytes: int
    items: list[ItemDocument]
    warnings: list[Remark]
    stops: list[Remark]
    skipped: list[Remark]
    spared: list[Remark]
    remarks: list[Remark]
    copies: list[CopyDocument]
    categories: list[CategoryDocument]
    digest: str


class ResultDocument(Struct):
    plan: PlanDocument
    applied: bool = False
    operation: str | None = None
    pending: list[Remark] = field(default_factory=list)
    unreached: list[Remark] = field(default_factory=list)
    copies: list[CopyDocument] = field(default_factory=list)
    error: Remark | None = None


class HistoryEntryDocument(Struct):
    id: str
    verb: str
    time: datetime
    state: HistoryState
    sessions: list[str]
    title: str | None
    bytes: int
    undoes: str | None
    automatic: bool
    reason: Remark | None
    what: str


class ShareDocument(Share):
    name: str


class FreeableDocument(Freeable):
    name: str


class UsageDocument(Struct):
    home: str
    bytes: int
    sessions: int
    workspaces: list[WorkspaceUsage]
    kinds: list[ShareDocument]
    freeable: list[FreeableDocument]
    attachments: list[ShareDocument]
    unreadable: int
    largest_sessions: list[LargeSession]
    largest_attachments: list[AttachmentInfo]


def _named(data: Category | Share) -> dict[str, Any]:
    return structs.asdict(data) | {"name": words.kind_of_data(data.kind)}


def path_document(home: Home, part: Part) -> PathDocument:
    return PathDocument(part.role, str(home.locate(part.path)), part.size)


def _edited_paths(home: Home, item: Item) -> list[PathDocument]:
    edit = edit_of(item)
    paths = [file.path for file in edit.files] if isinstance(edit, PlaceFiles) else []
    paths += [edit.folder] if isinstance(edit, EmptyFolder) else []
    return [PathDocument(item.kind, str(home.locate(path)), 0) for path in paths]


def _paths(home: Home, item: Item, purged: bool) -> list[PathDocument]:
    parts = [part for part in item.parts if part.role != "rows" or part.files]
    if purged and item.key and not item.is_deletion:
        # Newer files have taken their old places, and stay.
        return [PathDocument(part.role, str(Trash(home, Disk()).slot(item, part)), part.size) for part in parts]
    return [path_document(home, part) for part in parts] + ([] if purged else _edited_paths(home, item))


def item_document(home: Home, item: Item, *, purged: bool = False) -> ItemDocument:
    subject, marks = item.subject, item.marks or Marks(item.subject.id)
    return ItemDocument(
        id=subject.id,
        title=subject.title,
        label=subject.label,
        kind=cast(ItemKind, subject.kind),
        parent=subject.parent,
        workspace=subject.workspace,
        bytes=item.size,
        files=sum(part.files for part in item.parts),
        created=moment(subject.created),
        last_active=moment(subject.last_active),
        pinned=PINNED in marks.lists,
        archived=ARCHIVED in marks.lists,
        schedules=len(marks.tasks),
        content=item.kind,
        is_deletion=item.is_deletion,
        what=None if item.kind is Kind.SESSION else held_words(item) if purged else item_words(item),
        item=item.key or None,
        operation=item.operation or None,
        deleted=moment(item.deleted) if item.key else None,
        paths=_paths(home, item, purged),
    )


def _with_attachments(
    items: Sequence[Item], documents: Iterable[ItemDocument], sizes: Mapping[str, int], labels: Mapping[str, Label]
) -> list[ItemDocument]:
    """`sizes` and `labels` are as in a `Plan`."""
    left, done = dict(sizes), []
    for item, document in zip(items, documents, strict=True):
        goes_by_id = item.kind is Kind.SESSION or (item.kind is Kind.TURNS and not item.key)
        size = left.pop(item.key, 0) or (left.pop(item.subject.id, 0) if goes_by_id else 0)
        document.bytes, document.attachment_bytes = document.bytes + size, size
        if label := labels.get(attachment_of(item) or ""):
            name = words.attachment_name(label.name, is_upload=label.is_upload)
            if item.subject.kind == DATA:
                document.title, document.session = name, label.session
                document.what = attachment_words(label) if label.session else document.what
            elif label.name and not item.label:
                document.what = _("{what}: {name}").format(what=document.what, name=name)
        done.append(document)
    return done


def trash_documents(store: Store, items: Sequence[Item]) -> list[ItemDocument]:
    documents = (item_document(store.home, item) for item in items)
    return _with_attachments(items, documents, sizes_in_trash(store, items), labels(store, items))


def _planned_item(home: Home, item: Item, *, purged: bool) -> ItemDocument:
    """Keeping files, and taking that back, is measured by the kept files, and not by those that they replace."""
    document = item_document(home, item, purged=purged)
    if item.kind is Kind.IMPORTED and not purged:
        edit = BringIn.of(item)
        lists, placed = edit.marks.lists if edit.marks else {}, (edit.log, *(extra.path for extra in edit.extras))
        document.pinned, document.archived, document.schedules = PINNED in lists, ARCHIVED in lists, edit.schedules
        document.bytes, document.files = edit.size, len(placed)
        document.paths = [PathDocument("placed", str(home.locate(path)), 0) for path in placed]
    if purged or item.kind is not Kind.PLACED or item.is_switch:
        return document
    sizes = {str(home.locate(file.path)): _size_of(file.source or "") for file in PlaceFiles.of(item).files}
    paths = [
        structs.replace(each, bytes=sizes[each.path]) if each.role == item.kind else each for each in document.paths
    ]
    return structs.replace(document, files=len(sizes), bytes=sum(sizes.values()), paths=paths)


def _size_of(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0


def _copy_document(copy: Copy) -> CopyDocument:
    return CopyDocument(copy.subject.id, copy.subject.label or copy.subject.title, copy.relation, copy.trashed)


def plan_document(home: Home, plan: Plan) -> PlanDocument:
    documents = (_planned_item(home, item, purged=plan.permanent) for item in plan.counted)
    items = _with_attachments(plan.counted, documents, plan.attached, plan.labels)
    return PlanDocument(
        verb=plan.verb,
        action="purge" if plan.permanent else "restore" if plan.restore and not plan.take else "trash",
        words=plan_words(plan),
        undoes=plan.undoes,
        bytes=sum(item.bytes for item in items),
        items=items,
        warnings=list(map(describe, plan.warnings)),
        stops=list(map(describe, plan.stops)),
        skipped=list(map(describe, plan.skipped)),
        spared=list(map(describe, plan.spared)),
        remarks=list(map(describe, {repr(remark): remark for remark in plan.remarks}.values())),
        copies=list(map(_copy_document, plan.copies)),
        categories=[CategoryDocument(**_named(each)) for each in plan.categories],
        digest=plan.digest,
    )


def result_document(home: Home, outcome: Outcome) -> ResultDocument:
    plan = plan_document(home, outcome.plan)
    foreseen = {copy.id for copy in plan.copies}
    return ResultDocument(
        plan=plan,
        applied=outcome.operation is not None,
        operation=outcome.operation,
        pending=list(map(describe, outcome.pending)),
        unreached=list(map(describe, outcome.unreached)),
        copies=[*plan.copies, *(_copy_document(each) for each in outcome.copies if each.subject.id not in foreseen)],
    )


def history_document(entry: HistoryEntry) -> HistoryEntryDocument:
    fields: dict[str, Any] = structs.asdict(entry) | {"reason": entry.reason and describe(entry.reason)}
    return HistoryEntryDocument(**fields, what=deed(entry.verb, has_object=bool(entry.sessions or entry.title)))


def usage_document(usage: Usage) -> UsageDocument:
    kinds = [ShareDocument(**_named(each)) for each in usage.kinds]
    freeable = [FreeableDocument(**_named(each)) for each in usage.freeable]
    attachments = [ShareDocument(**_named(each)) for each in usage.attachments]
    named: dict[str, Any] = {"kinds": kinds, "freeable": freeable, "attachments": attachments}
    return UsageDocument(**structs.asdict(usage) | named)


def details_document(home: Home, details: Details) -> dict[str, Any]:
    return structs.asdict(details.info) | {
        "paths": [path_document(home, part) for part in details.parts],
        "schedules": details.schedules,
        "attachments": details.attachments,
        "subagents": details.subagents,
        "forks": details.forks,
        "item": details.item,
    }
