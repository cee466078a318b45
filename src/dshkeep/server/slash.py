"""Slash commands. They only show the plan unless `--confirm` is given."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from click import unstyle
from msgspec import Struct

from dshkeep.engine.kinds import Kind
from dshkeep.errors import BadUsage
from dshkeep.operations.common.request import Request
from dshkeep.operations.host.restart import Power, choose_host, power_of
from dshkeep.operations.scratch.gc import ScratchGc, note_who_is_gone
from dshkeep.operations.scratch.isolation import Isolate, find_workspace, isolation
from dshkeep.operations.scratch.keep import Keep, changed_files
from dshkeep.operations.sessions.rm import Remove
from dshkeep.present.documents import PlanDocument
from dshkeep.present.language import _
from dshkeep.present.text.changes import MOST_ITEMS, plan_lines, result_lines
from dshkeep.present.text.host import restart_lines
from dshkeep.present.text.scratch import diff_lines, isolation_lines
from dshkeep.server.call import Call


class Line(Struct):
    line: str
    session: str
    host: int
    cwd: str | None = None

    def parse(self, *known_flags: str) -> tuple[list[str], set[str]]:
        """The words, and the flags. Smart punctuation turns `--` into a dash, and Chinese input makes it wide."""
        typed = [_as_flag(quoted or bare) for quoted, bare in re.findall(r'"([^"]+)"|(\S+)', self.line)]
        flags = {word.lower() for word in typed if word.startswith("--")}
        if unknown := flags.difference(known_flags):
            raise BadUsage("usage", cause=_("No such option {name!r}.").format(name=min(unknown)))
        return [word for word in typed if not word.startswith("--")], flags


def _as_flag(word: str) -> str:
    plain = unicodedata.normalize("NFKC", word).replace("—", "--")
    return plain if plain.startswith("--") else word


class Deferred(Struct):
    """A deletion of the asking session, which the plugin applies once it has logged the answer there."""

    request: Request
    digest: str


class Answer(Struct):
    text: str
    failed: bool = False
    afterwards: Deferred | None = None


def as_text(lines: Iterable[str]) -> str:
    return unstyle("\n".join(lines))


def dry_run(lines: Iterable[str]) -> Answer:
    return Answer(as_text([_("This was a dry run. Add --confirm to go ahead."), *lines]))


def change(call: Call, line: Line, request: Request, *, confirmed: bool) -> Answer:
    plan = call.change(request).plan()
    if plan.action == "purge":
        _hide_titles(plan)
    lines = plan_lines(plan, every_item=True, every_path=len(plan.items) <= MOST_ITEMS, offers_more=False)
    if not plan.items:
        return Answer(as_text(lines), failed=bool(plan.skipped))
    if not confirmed:
        return dry_run(lines)
    if any(item.id == line.session and item.content == "session" for item in plan.items):
        return Answer(as_text(lines), afterwards=Deferred(request, plan.digest))
    result = call.change(request).apply(plan.digest)
    for remark in result.unreached:  # Nor must it gain the name of a purged file.
        if name := remark.get("name"):
            remark["message"] = remark["message"].replace(str(name), "…", 1)
    return Answer(as_text([*result_lines(result), *lines[1:]]), failed=bool(result.unreached or plan.skipped))


def _hide_titles(plan: PlanDocument) -> None:
    """The answer is logged in the asking session, which must not gain a title that is about to be destroyed."""
    for item in plan.items:
        item.title, item.label = "…", None
        if item.session or item.content in (Kind.ATTACHMENT, Kind.UPLOAD):
            item.what = None  # It names the attachment's file or session.
    for remark in (*plan.stops, *plan.remarks):
        if title := remark.get("title"):
            remark["message"] = remark["message"].replace(title, "…")


def delete_session(call: Call, params: Line) -> Answer:
    ids, flags = params.parse("--confirm", "--purge", "--stop", "--team", "--family")
    if not ids:
        raise BadUsage("usage", cause=_("Name the session. This one is {id}.").format(id=params.session))
    team, family, purge = "--team" in flags, "--family" in flags, "--purge" in flags
    stop = "--stop" in flags or call.settings.stop_activity
    request = Remove(tuple(ids), team=team, family=family, purge=purge, stop=stop, asked_from=params.session)
    return change(call, params, request, confirmed="--confirm" in flags)


def scratch(call: Call, params: Line) -> Answer:
    words, flags = params.parse("--confirm", "--overwrite")
    action, workspace = words[0].lower() if words else "status", params.cwd or ""
    if action == "status":
        return Answer(as_text(isolation_lines(isolation(call.store, find_workspace(workspace)))))
    if action in ("enable", "disable"):
        return change(call, params, Isolate(workspace, action == "enable"), confirmed=True)
    if action == "gc":
        answer = change(call, params, ScratchGc(workspace), confirmed=True)
        note_who_is_gone(call.store)
        return answer
    if action != "keep":
        raise BadUsage("usage", cause="status | enable | disable | gc | keep")
    request = Keep(params.session, tuple(words[1:]), "--overwrite" in flags)
    files = changed_files(call.store, request.session, request.paths)
    answer = change(call, params, request.as_shown(files), confirmed="--confirm" in flags)
    answer.text = f"{as_text(diff_lines(files))}\n{answer.text}".strip()
    return answer


def restart(call: Call, params: Line) -> Answer:
    reason, flags = params.parse("--confirm", "--now", "--cancel")
    host, now = choose_host(call.store, pid=params.host), "--now" in flags
    if "--cancel" in flags:
        was_waiting = host.ask("cancel", Power).phase in ("checking", "waiting")
        return Answer(_("The restart was cancelled.") if was_waiting else _("Nothing to do."))
    host.call("admit")
    lines = restart_lines(power_of(call.store, host), now=now)
    if "--confirm" not in flags:
        return dry_run(lines)
    host.call("restart", reason=" ".join(reason), now=now)
    return Answer(as_text(lines))
