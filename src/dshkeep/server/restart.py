"""The `restart` component's methods. The host restarts itself; these word things for it, and serve `/restart`."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from dshkeep.operations.host import restart
from dshkeep.operations.host.handover import launcher_of
from dshkeep.present.language import _
from dshkeep.present.problems import work_words
from dshkeep.present.text.restart import restart_lines
from dshkeep.server.call import Call
from dshkeep.server.commands import Answer, Line, as_text, dry_run


class _Process(Struct):
    pid: int


class _Running(Struct):
    running: list[restart.Busy]


def _describe(call: Call) -> object:
    running = restart.titled(call.store, call.params(_Running).running)
    return [{"id": each.id, "title": each.title, "work": work_words(each.work)} for each in running]


def _command(call: Call) -> Answer:
    line = call.params(Line)
    reason, flags = line.parse("--confirm", "--now", "--cancel")
    host, now = restart.choose_host(call.store, pid=line.host), "--now" in flags
    if "--cancel" in flags:
        was_waiting = host.ask("cancel", restart.Power).phase in ("checking", "waiting")
        return Answer(_("The restart was cancelled.") if was_waiting else _("Nothing to do."))
    host.call("admit")
    lines = restart_lines(restart.power_of(call.store, host), now=now)
    if "--confirm" not in flags:
        return dry_run(lines)
    host.call("restart", reason=" ".join(reason), now=now)
    return Answer(as_text(lines))


METHODS: dict[str, Callable[[Call], object]] = {
    "restart.launcher": lambda call: launcher_of(call.params(_Process).pid),
    "restart.describe": _describe,
    "restart.command": _command,
}
