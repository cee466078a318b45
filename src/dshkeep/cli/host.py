"""`status`, `restart` and `shutdown`, and the two hidden commands that the plugin runs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from dshkeep.cli.options import change_options, host_options, json_option, open_store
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
    from dshkeep.cli import confirm, terminal
    from dshkeep.operations.host import restart
    from dshkeep.present.text.host import restart_lines, running_lines

    store = open_store()
    host = restart.choose_host(store, profile, pid)
    host.call("admit")
    plan = restart.power_of(store, host)
    shown: list[object] = []

    def waiting(state: Power) -> None:
        work = [(each.id, each.work) for each in state.running]
        if state.phase == "waiting" and work and not now and shown[-1:] != [work]:
            shown.append(work)
            lines = running_lines(restart.titled(store, state.running))
            terminal.print_lines([_("Waiting for this to end. Ctrl-C cancels the restart."), *lines], aside=True)

    def act() -> tuple[dict[str, object], str]:
        after = restart.restart(store, host, reason, now=now, waiting=waiting)
        return {"pid": after.pid}, _("DSH has restarted, as process {pid}.").format(pid=after.pid)

    return confirm.act(plan, restart_lines(plan, now=now), act, **options)


@click.command(help=_("Stop DSH cleanly."))
@host_options
@change_options
def shutdown(profile: str | None, pid: int | None, **options: Any) -> int:
    from dshkeep.cli import confirm
    from dshkeep.operations.host import restart
    from dshkeep.present.text.host import shutdown_lines

    store = open_store()
    host = restart.choose_host(store, profile, pid)
    plan = restart.power_of(store, host)

    def act() -> tuple[dict[str, object], str]:
        restart.shut_down(host)
        return {}, _("DSH has stopped.")

    return confirm.act(plan, shutdown_lines(plan), act, **options)


@click.command("hand-over", hidden=True)
@click.argument("pid", type=int)
@click.argument("port", type=int)
@click.argument("command", nargs=-1, required=True)
def hand_over(pid: int, port: int, command: tuple[str, ...]) -> int:
    from dshkeep.operations.host.handover import hand_over

    return hand_over(pid, port, command)


COMMANDS = (status, serve, restart, shutdown, hand_over)
