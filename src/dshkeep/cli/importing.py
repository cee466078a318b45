"""`import`."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.options import change, change_options, filter_options, filters_from, ids_from
from dshkeep.present.language import _


@click.command(
    "import",
    short_help=_("Bring in sessions from a ZIP, a backup or another home."),
    help=_(
        "Bring in sessions from an export, DSH's own ZIP, a backup or another home. The source is never changed. "
        "What was deleted or erased here comes back only if you give its ID."
    ),
)
@click.argument("source", type=click.Path())
@click.argument("ids", metavar="[ID]...", nargs=-1)
@filter_options
@click.option("--map", "pairs", multiple=True, metavar="OLD=NEW", help=_("Where a folder is here. May be repeated."))
@click.option("--schedules", is_flag=True, help=_("Bring their schedules too. DSH will run them."))
@change_options
def import_(source: str, ids: tuple[str, ...], pairs: tuple[str, ...], schedules: bool, **options: Any) -> int:
    from dshkeep.operations.carry.importing import Import

    ids, piped = ids_from(ids)
    request = Import(source, ids, filters_from(options), pairs, schedules, piped)
    return change(request.plan, may_be_new=True, **options)


COMMANDS = (import_,)
