"""`export`."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import filter_options, filters_from, ids_from, json_option, open_store
from dshkeep.present.language import _


@click.command(
    short_help=_("Write sessions to one ZIP, with all that they need."),
    help=_(
        "Write sessions to one ZIP, with their subagents, attachments, spilled output, scratch files and marks.\n\n"
        "With no ID and no filter, all of them. With - as the ID, ids are read from standard input. "
        "Exits 1 if a session cannot be copied whole, or --redact leaves a secret."
    ),
)
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=session_ids)
@click.option("-o", "--output", required=True, metavar="FILE.zip", type=click.Path(), help=_("The file to write."))
@click.option("--redact", is_flag=True, help=_("Take the keys and tokens that `secrets` finds out of the copy."))
@click.option("--overwrite", is_flag=True, help=_("Replace the file if it exists."))
@filter_options
@json_option
def export(ids: tuple[str, ...], output: str, redact: bool, overwrite: bool, as_json: bool, **options: Any) -> int:
    from dshkeep.cli import terminal
    from dshkeep.dsh.home import absolute
    from dshkeep.operations.carry import export as exporting
    from dshkeep.present.export import export_document
    from dshkeep.present.text.export import export_lines

    if output.strip() in ("", "-"):
        raise click.UsageError(_("--output needs the name of a file."))
    filters = filters_from(options)
    ids, piped = ids_from(ids)
    store, request = open_store(), exporting.Export(ids, filters, redact, piped)
    done = export_document(exporting.export(store, request, absolute(output), overwrite=overwrite))
    terminal.show(done, as_json, lambda each: export_lines(each, redact=redact))
    store.remember()
    return int(bool(done.incomplete or done.uncleaned or (redact and done.secrets)))


COMMANDS = (export,)
