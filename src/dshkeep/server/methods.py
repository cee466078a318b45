"""Every method, named `<component>.<method>`. `plugin/shared/api.ts` gives their shapes to the page."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import Struct, structs

from dshkeep.errors import Problem
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.host.status import status
from dshkeep.operations.sessions.du import disk_usage
from dshkeep.operations.sessions.ls import list_sessions
from dshkeep.operations.trash.give_up import give_up, plan_giving_up
from dshkeep.operations.trash.undo import history
from dshkeep.present.documents import history_document, item_document, usage_document
from dshkeep.present.give_up import giving_up_document
from dshkeep.present.problems import WORDS, describe
from dshkeep.server import changes, commands, doctor, erase, gc, images, restart, scratch, search, secrets, turns
from dshkeep.server.call import Call


def _prepare(call: Call) -> None:
    """Read the store once, so that the first thing the user asks for is quick."""
    call.store.refresh(thoroughly=True)
    if call.store.catalog.sessions:
        call.store.remember()


def _sessions(call: Call) -> object:
    call.store.refresh(thoroughly=True)
    return list_sessions(call.store, Filters())


class _Refusal(Struct):
    code: str
    details: dict[str, Any]


def _word(call: Call) -> object:
    refusal = call.params(_Refusal)
    known = refusal.code in WORDS
    return describe(Problem(refusal.code, **refusal.details) if known else Problem("host-failed", cause=refusal.code))


class _Parent(Struct):
    parent: str | None = None


def _subagents(call: Call) -> object:
    store, parent = call.store, call.params(_Parent).parent
    if parent is None:
        store.refresh(thoroughly=True)
        subagents = [session for session in store.catalog.sessions if session.is_subagent]
        subagents.sort(key=lambda session: -session.last_active)
    elif top := store.catalog.by_id.get(parent):
        store.refresh(*store.catalog.with_subagents(top))
        subagents = store.catalog.with_subagents(top)[1:]
    else:
        subagents = []  # A new session is not on disk yet.
    survey, known = Survey(store, lenient=True), store.catalog.by_id
    titles = {id: known[id].label or known[id].title for id in known.keys() & {each.parent for each in subagents}}
    rows = [structs.asdict(survey.info(each)) | {"parent_title": titles.get(each.parent or "")} for each in subagents]
    return {"subagents": rows}


def _history(call: Call) -> object:
    entries = history(call.store)
    # The recovery that every call starts with has just said why each is stuck.
    causes = {told.details["operation"]: told for told in call.told if told.code == "unfinished"}
    return [history_document(structs.replace(each, reason=causes.get(each.id, each.reason))) for each in entries]


class _GiveUp(Struct):
    operation: str
    confirmed: bool = False


def _give_up(call: Call) -> object:
    request = call.params(_GiveUp)
    plan = (give_up if request.confirmed else plan_giving_up)(call.store, request.operation)
    if request.confirmed:
        call.store.hosts.alert_tabs(repaired=False)
    return giving_up_document(call.store.home, plan)


METHODS: dict[str, Callable[[Call], object]] = {
    "core.settle": lambda call: None,  # Every call starts by recovering.
    "core.word": _word,
    "core.sessions": lambda call: {"sessions": _sessions(call)},
    "core.prepare": _prepare,
    "core.status": lambda call: status(call.store),
    **changes.change_methods("core", changes.Undo),
    "sessions.list": _sessions,
    "sessions.usage": lambda call: usage_document(disk_usage(call.store)),
    "sessions.trash": lambda call: [item_document(call.store.home, item) for item in call.store.trashed()],
    "sessions.history": _history,
    "sessions.giveUp": _give_up,
    "sessions.command": commands.delete_session,
    **changes.change_methods(
        "sessions",
        changes.Remove,
        changes.Undo,
        changes.Restore,
        changes.EmptyTrash,
        gc.Reclaim,
        doctor.Repair,
        doctor.Rehome,
    ),
    **search.METHODS,
    **turns.METHODS,
    **doctor.METHODS,
    **gc.METHODS,
    **secrets.METHODS,
    **erase.METHODS,
    **scratch.METHODS,
    **restart.METHODS,
    **images.METHODS,
    "subagents.list": _subagents,
    **changes.change_methods("subagents", changes.RemoveSubagents, changes.Undo),
}
