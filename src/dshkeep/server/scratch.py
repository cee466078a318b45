"""The `scratch` component's methods, and `/scratch`."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct, structs

from dshkeep.engine.plan import Plan
from dshkeep.errors import BadUsage
from dshkeep.operations.gc.retention import unasked
from dshkeep.operations.scratch import isolation, keep
from dshkeep.operations.scratch.gc import note_who_is_gone, plan_collection
from dshkeep.present.text.scratch import diff_lines, isolation_lines
from dshkeep.server.call import Call
from dshkeep.server.changes import Request, Undo, change_methods
from dshkeep.server.commands import Answer, Line, as_text, change


class Isolate(Request, tag="isolate"):
    workspace: str
    on: bool

    def plan(self, call: Call) -> Plan:
        return isolation.plan_isolation(call.store, isolation.find_workspace(self.workspace), on=self.on)


class Keep(Request, tag="keep"):
    session: str
    paths: tuple[str, ...] = ()
    overwrite: bool | tuple[str, ...] = False

    def plan(self, call: Call) -> Plan:
        return keep.plan_keep(call.store, keep.Keeping(self.session, self.paths, self.overwrite))


class _Collect(Request, tag="scratch-gc"):
    workspace: str

    def plan(self, call: Call) -> Plan:
        return plan_collection(call.store, call.settings, isolation.find_workspace(self.workspace))


class _Session(Struct):
    session: str


def _collect(call: Call) -> None:
    note_who_is_gone(call.store)
    unasked(call.store, lambda store: plan_collection(store, call.settings))


def _command(call: Call) -> Answer:
    line = call.params(Line)
    words, flags = line.parse("--confirm", "--overwrite")
    action, workspace = words[0].lower() if words else "status", line.cwd or ""
    if action == "status":
        return Answer(as_text(isolation_lines(isolation.isolation(call.store, isolation.find_workspace(workspace)))))
    if action in ("enable", "disable"):
        return change(call, Isolate(workspace, action == "enable"), confirmed=True)
    if action == "gc":
        answer = change(call, _Collect(workspace), confirmed=True)
        note_who_is_gone(call.store)
        return answer
    if action != "keep":
        raise BadUsage("usage", cause="status | enable | disable | gc | keep")
    diff = as_text(diff_lines(keep.changed_files(call.store, line.session, words[1:])))
    answer = change(call, Keep(line.session, tuple(words[1:]), "--overwrite" in flags), confirmed="--confirm" in flags)
    return structs.replace(answer, text=f"{diff}\n{answer.text}".strip())


METHODS: dict[str, Callable[[Call], object]] = {
    "scratch.workspaces": lambda call: isolation.all_workspaces(call.store),
    "scratch.files": lambda call: keep.changed_files(call.store, call.params(_Session).session),
    "scratch.collect": _collect,
    "scratch.command": _command,
    **change_methods("scratch", Isolate, Keep, Undo),
}
