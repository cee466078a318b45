"""`secrets`."""

from __future__ import annotations

import click

from dshkeep.cli.options import json_option, open_store
from dshkeep.present.language import _


@click.command(help=_("List likely keys, tokens and passwords, masked. Exits 1 if there are any."))
@json_option
def secrets(as_json: bool) -> int:
    from dshkeep.cli import terminal
    from dshkeep.operations.secrets.scan import find_secrets
    from dshkeep.present.text.secrets import finding_lines

    store = open_store()
    findings = find_secrets(store)
    terminal.show(findings, as_json, finding_lines)
    store.remember()
    return 1 if findings or store.catalog.out_of_sight else 0


COMMANDS = (secrets,)
