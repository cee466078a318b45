"""`status`, `restart` and `shutdown`, and the two hidden commands that the plugin runs."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from dshkeep.cli.options import change_options, host_options, json_option, open_store
from dshkeep.cli.shared import given
from dshkeep.present.language import _

if TYPE_CHECKING:
    from dshkeep.operations.host.restart import Power


@click.command(help=_("Show the running DSH hosts, and what the plugin found in each."))
@json_option
def status(as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.host.status import status
    from dshkeep.present.text.host import status_lines

    terminal.show(status(open_store()), as_json, status_lines)


@click.command(hidden=True)
def serve() -> None:
    from dshkeep.server.loop import Server

    Server().run()


@click.command(help=_("Restart DSH once its work has ended. Sessions continue afterwards."))
@click.option("--now", is_flag=True, help=_("Interrupt the work instead of waiting."))
@click.option("--reason", default="", metavar="TEXT", help=_("What interrupted sessions are told."))
@host_options
@change_options
def restart(now: bool, reason: str, profile: str | None, pid: int | None, **options: Any) -> int:
    from dshkeep.cli import terminal
    from dshkeep.cli.confirm import confirm
    from dshkeep.operations.host.restart import choose_host, titled
    from dshkeep.present.host import RestartChange
    from dshkeep.present.text.host import restart_lines, running_lines

    store = open_store()
    shown: list[object] = []

    def waiting(state: Power) -> None:
        work = [(each.id, each.work) for each in state.running]
        if state.phase == "waiting" and work and not now and not given("--quiet") and shown[-1:] != [work]:
            shown.append(work)
            lines = running_lines(titled(store, state.running))
            terminal.print_lines([_("Waiting for this to end. Ctrl-C cancels the restart."), *lines], aside=True)

    change = RestartChange(store, choose_host(store, profile, pid), reason, now, waiting)
    done = _("DSH has restarted, as process {pid}.")
    return confirm(change, partial(restart_lines, now=now), lambda new, _plan: [done.format(pid=new.pid)], **options)


@click.command(help=_("Stop DSH cleanly."))
@host_options
@change_options
def shutdown(profile: str | None, pid: int | None, **options: Any) -> int:
    from dshkeep.cli.confirm import confirm
    from dshkeep.operations.host.restart import choose_host
    from dshkeep.present.host import ShutdownChange
    from dshkeep.present.text.host import shutdown_lines

    store = open_store()
    change = ShutdownChange(store, choose_host(store, profile, pid))
    return confirm(change, shutdown_lines, lambda _done, _plan: [_("DSH has stopped.")], **options)


@click.command("hand-over", hidden=True)
@click.argument("pid", type=int)
@click.argument("port", type=int)
@click.argument("command", nargs=-1, required=True)
def hand_over(pid: int, port: int, command: tuple[str, ...]) -> int:
    from dshkeep.operations.host.handover import hand_over

    return hand_over(pid, port, command)


COMMANDS = (status, serve, restart, shutdown, hand_over)
