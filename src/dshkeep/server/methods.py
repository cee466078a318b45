"""Every method that the plugin can call. The page's types are generated from the two tables and the annotations."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from msgspec import Struct, structs

from dshkeep.dsh.attachments import any_stored
from dshkeep.engine import citing
from dshkeep.engine.parallel import abandonment
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.carry.backup.backup import back_up_daily
from dshkeep.operations.carry.importing import Import
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import SessionInfo
from dshkeep.operations.doctor.doctor import Fix, examine
from dshkeep.operations.doctor.mv import Move
from dshkeep.operations.erase.erase import Erase
from dshkeep.operations.gc.gc import Gc
from dshkeep.operations.gc.retention import keep_house, plan_purging, plan_trashing, unasked
from dshkeep.operations.host.handover import launcher_of
from dshkeep.operations.host.restart import Busy, Failure, titled
from dshkeep.operations.host.status import Status, status
from dshkeep.operations.images.ls import Image, Totals, fresh, image_log, images_in, totals_of
from dshkeep.operations.images.offload import Offload
from dshkeep.operations.images.pictures import Picture, picture
from dshkeep.operations.images.restore import PutBack
from dshkeep.operations.inventory.labels import labelled
from dshkeep.operations.read.cat import Cat, conversation
from dshkeep.operations.read.pages import Read, read_page
from dshkeep.operations.scratch.gc import note_who_is_gone, plan_collection
from dshkeep.operations.scratch.isolation import Isolate, Isolation, all_workspaces
from dshkeep.operations.scratch.keep import Keep, ListedFile, ScratchFile, all_files, whole_diffs
from dshkeep.operations.search.search import Hit, Search, hits_as_found
from dshkeep.operations.secrets.scan import Finding, find_secrets
from dshkeep.operations.sessions.du import disk_usage
from dshkeep.operations.sessions.ls import SessionRow, SubagentInfo, list_rows, list_sessions, list_subagents
from dshkeep.operations.sessions.marks import Archive, Pin, Unarchive, Unpin
from dshkeep.operations.sessions.rm import Remove, RemoveSubagents
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.restore import Restore
from dshkeep.operations.trash.undo import Undo, history
from dshkeep.operations.turns.rm import Choices, RemoveTurns, choices
from dshkeep.operations.uploads.ls import Upload, uploads_of
from dshkeep.operations.uploads.rm import RemoveUploads
from dshkeep.present import documents, erase, markdown, page
from dshkeep.present.backup import BackupRow, backup_rows
from dshkeep.present.doctor import report_document
from dshkeep.present.documents import PlanDocument
from dshkeep.present.problems import WORDS, Remark, describe, work_words
from dshkeep.present.trash import GiveUpChange, GivingUpDocument
from dshkeep.server import carry, slash
from dshkeep.server.call import Call, parsed
from dshkeep.server.reading import Markdown, Reading

VERBS: dict[str, tuple[type[Request], ...]] = {
    "core": (Undo,),
    "sessions": (Remove, Undo, Restore, Purge, Gc, Fix, Move, RemoveUploads, Archive, Unarchive, Pin, Unpin, Import),
    "subagents": (RemoveSubagents, Undo),
    "turns": (RemoveTurns, Undo),
    "images": (Offload, PutBack, Undo),
    "scratch": (Isolate, Keep, Undo),
}
"""What each component may ask of its `plan` and `apply`."""


class Planning(Struct):
    request: dict[str, object]
    """One of the component's `VERBS`."""


class Applying(Planning):
    digest: str = ""


class Erasing(Erase, kw_only=True):
    digest: str


class GiveUp(Struct):
    operation: str
    confirmed: bool = False


class BackingUp(Struct):
    now: bool = False
    """Even if none is due."""


class OfSession(Struct):
    session: str


class OfScratchFiles(OfSession):
    seen: dict[str, str] | None = None


class OfParent(Struct):
    parent: str | None = None


class OfPicture(Struct):
    attachment: str
    size: Literal["thumb", "full"]


class OfProcess(Struct):
    pid: int


class OfRunning(Struct):
    running: list[Busy]


class Sessions(Struct):
    sessions: list[SessionInfo]


class Subagents(Struct):
    subagents: list[SubagentInfo]


class Hits(Struct):
    hits: list[Hit]
    remarks: list[Remark]


class Findings(Struct):
    findings: list[Finding]
    remarks: list[Remark]


class Retention(Struct):
    trash: PlanDocument
    purge: PlanDocument


class Images(Struct):
    images: list[Image]
    totals: Totals
    request_tokens: int | None
    """An estimate of the next request. None until a reply has recorded its usage."""


class BusyInWords(Struct):
    id: str
    title: str | None
    work: str


def _request(call: Call, params: Planning) -> Request:
    verb = params.request.get("verb")
    for shape in VERBS[call.component]:
        if shape.__struct_config__.tag == verb:
            return parsed(params.request, shape)
    raise BadUsage("bad-request", cause=f"this component has no verb {verb!r}")


def _plan(call: Call, params: Planning) -> page.Proposal:
    request = _request(call, params)
    return page.proposal(call.change(request).plan(), request, call.settings)


def _apply(call: Call, params: Applying) -> page.Applied:
    return page.applied(call.change(_request(call, params)).apply(params.digest))


def _settle(call: Call) -> None:
    """Nothing is left to do: every call starts by recovering."""


def _prepare(call: Call) -> None:
    """Read the store once, so that the first thing the user asks for is quick."""
    call.store.refresh(thoroughly=True)
    call.store.citing = True
    if call.store.catalog.sessions:
        citing.read_sessions(call.store, call.store.catalog.sessions if any_stored(call.store.home) else ())
        call.store.remember()


def _word(call: Call, params: Failure) -> Remark:
    known = params.code in WORDS
    return describe(Problem(params.code, **params.details) if known else Problem("host-failed", cause=params.code))


def _status(call: Call) -> Status:
    return status(call.store)


def _list(call: Call) -> list[SessionRow]:
    call.store.refresh(thoroughly=True)
    return list_rows(call.store)


def _sessions(call: Call) -> Sessions:
    call.store.refresh(thoroughly=True)
    return Sessions(list_sessions(call.store, Filters()))


def _subagents(call: Call, params: OfParent) -> Subagents:
    return Subagents(list_subagents(call.store, params.parent))


def _usage(call: Call) -> documents.UsageDocument:
    return documents.usage_document(disk_usage(call.store))


def _trash(call: Call) -> list[page.TrashRow]:
    items = documents.trash_documents(call.store, call.store.trashed())
    return page.trash_rows(items, call.store.catalog.by_id)


def _history(call: Call) -> list[documents.HistoryEntryDocument]:
    entries = history(call.store)
    # The recovery that every call starts with has just said why each is stuck.
    causes = {told.details["operation"]: told for told in call.told if told.code == "unfinished"}
    entries = [structs.replace(each, reason=causes.get(each.id, each.reason)) for each in entries]
    return list(map(documents.history_document, entries))


def _give_up(call: Call, params: GiveUp) -> GivingUpDocument:
    change = GiveUpChange(call.store, params.operation)
    plan = change.plan()
    if params.confirmed:
        change.apply(change.digest)
        call.store.hosts.alert_tabs(repaired=False)
    return plan


def _search(call: Call, params: Search) -> Hits:
    call.store.refresh(thoroughly=True)
    abandonment.set(call.cancelled)
    hits: list[Hit] = []
    for found in hits_as_found(call.store, params, Filters()):
        call.send_part(Hits(found, []))
        hits += found
    return Hits(hits, call.remarks())


def _read(call: Call, params: Read) -> Reading:
    return Reading(**structs.asdict(read_page(call.store, params)), remarks=call.remarks())


def _markdown(call: Call, params: Cat) -> Markdown:
    with conversation(call.store, params) as (about, messages):
        text = markdown.whole(about, messages)
    return Markdown(text, call.remarks())


def _doctor(call: Call) -> page.Diagnosis:
    return page.diagnosis(report_document(examine(call.store)))


def _retention(call: Call) -> Retention:
    plans = plan_trashing(call.store, call.settings), plan_purging(call.store, call.settings)
    return Retention(*(documents.plan_document(call.store.home, labelled(call.store, plan)) for plan in plans))


def _keep_house(call: Call) -> None:
    keep_house(call.store, call.settings)


def _backups(call: Call) -> list[BackupRow]:
    return backup_rows(call.store.home, call.settings.backup_folder)


def _back_up(call: Call, params: BackingUp) -> None:
    back_up_daily(call.store, call.settings.backup_folder, now=params.now)


def _secrets(call: Call) -> Findings:
    return Findings(find_secrets(call.store), call.remarks())


def _plan_erase(call: Call, params: Erase) -> erase.ErasePlanDocument:
    return erase.EraseChange(call.store, params).plan()


def _erase(call: Call, params: Erasing) -> erase.EraseResultDocument:
    return erase.EraseChange(call.store, params).apply(params.digest)


def _choices(call: Call, params: RemoveTurns) -> Choices:
    return choices(call.store, params)


def _images(call: Call, params: OfSession) -> Images:
    if params.session not in call.store.catalog.by_id:  # A new session is not on disk yet.
        return Images([], totals_of([]), None)
    log = image_log(fresh(call.store, params.session))
    images = images_in(call.store, log)
    return Images(images, totals_of(images), log.request_tokens)


def _uploads(call: Call, params: OfSession) -> list[Upload]:
    return uploads_of(call.store, fresh(call.store, params.session))


def _picture(call: Call, params: OfPicture) -> Picture:
    return picture(call.store.home, params.attachment, thumbnail=params.size == "thumb")


def _workspaces(call: Call) -> list[Isolation]:
    return all_workspaces(call.store)


def _scratch_listing(call: Call, params: OfSession) -> list[ListedFile]:
    return all_files(call.store, params.session)


def _scratch_files(call: Call, params: OfScratchFiles) -> list[ScratchFile]:
    return whole_diffs(call.store, params.session, params.seen)


def _collect(call: Call) -> None:
    note_who_is_gone(call.store)
    unasked(call.store, lambda store: plan_collection(store, call.settings))


def _launcher(call: Call, params: OfProcess) -> str | None:
    return launcher_of(params.pid)


def _describe_work(call: Call, params: OfRunning) -> list[BusyInWords]:
    return [BusyInWords(each.id, each.title, work_words(each.work)) for each in titled(call.store, params.running)]


METHODS: dict[str, Callable[..., object]] = {
    **{f"{component}.plan": _plan for component in VERBS},
    **{f"{component}.apply": _apply for component in VERBS},
    "core.settle": _settle,
    "core.prepare": _prepare,
    "core.word": _word,
    "core.status": _status,
    "core.sessions": _sessions,
    "core.picture": _picture,
    "sessions.list": _list,
    "sessions.usage": _usage,
    "sessions.trash": _trash,
    "sessions.history": _history,
    "sessions.giveUp": _give_up,
    "sessions.search": _search,
    "sessions.read": _read,
    "sessions.uploads": _uploads,
    "sessions.markdown": _markdown,
    "sessions.doctor": _doctor,
    "sessions.retention": _retention,
    "sessions.keepHouse": _keep_house,
    "sessions.backups": _backups,
    "sessions.backUp": _back_up,
    "sessions.secrets": _secrets,
    "sessions.erasePlan": _plan_erase,
    "sessions.erase": _erase,
    "sessions.export": carry.pack,
    "sessions.workspaces": carry.workspaces,
    "sessions.backupFolder": carry.full_path,
    "sessions.backUpTo": carry.back_up_to,
    "sessions.backupList": carry.list_backup,
    "sessions.backupRead": carry.read_backup,
    "sessions.backupMarkdown": carry.backup_markdown,
    "sessions.backupPicture": carry.backup_picture,
    "sessions.command": slash.delete_session,
    "subagents.list": _subagents,
    "turns.choices": _choices,
    "images.list": _images,
    "images.picture": _picture,
    "scratch.workspaces": _workspaces,
    "scratch.files": _scratch_files,
    "scratch.listing": _scratch_listing,
    "scratch.collect": _collect,
    "scratch.command": slash.scratch,
    "restart.launcher": _launcher,
    "restart.describe": _describe_work,
    "restart.command": slash.restart,
}
"""Each takes the `Call`, and `params` if it has any. The server checks those against the annotation."""
