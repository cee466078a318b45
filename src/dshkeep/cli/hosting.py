"""Commands about the running DSH."""

from __future__ import annotations

import click

from dshkeep.cli.options import json_option, open_store
from dshkeep.present.language import _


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


COMMANDS = (status, serve)
