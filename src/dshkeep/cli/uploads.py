"""`upload ls` and `upload rm`."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import change, change_options, json_option, open_store
from dshkeep.present.language import _


@click.command(help=_("List the files that were uploaded to a session."))
@click.argument("id", shell_complete=session_ids)
@json_option
def ls(id: str, as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.uploads.ls import list_uploads
    from dshkeep.present.text.uploads import upload_lines

    terminal.show(list_uploads(open_store(), id), as_json, upload_lines)


@click.command(help=_("Move uploads to the trash, and keep their session. NAME is a file name, or its number."))
@click.argument("id", shell_complete=session_ids)
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--even-if-shared", is_flag=True, help=_("Even if other sessions have the file; they lose it too."))
@change_options
def rm(id: str, names: tuple[str, ...], even_if_shared: bool, **options: Any) -> int:
    from dshkeep.operations.uploads.rm import RemoveUploads

    return change(RemoveUploads(id, names, even_if_shared).plan, **options)


COMMANDS = (click.Group("upload", [ls, rm], help=_("List a session's uploads, or delete some of them.")),)
