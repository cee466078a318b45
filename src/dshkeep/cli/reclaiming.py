"""`gc`."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.options import change_options, open_store
from dshkeep.present.language import _


@click.command(help=_("Move what nothing needs any more to the trash."))
@click.option("--orphans", is_flag=True, help=_("Also subagents whose parent is gone."))
@click.option("--old-generations", is_flag=True, help=_("Also logs that a newer format has replaced."))
@change_options
def gc(orphans: bool, old_generations: bool, **options: Any) -> int:
    from dshkeep.cli.confirm import change
    from dshkeep.operations.reclaim import plan_reclaim
    from dshkeep.operations.retention import look_again

    if not options["dry_run"]:
        look_again(open_store())
    chosen = ["orphans"] * orphans + ["old-generations"] * old_generations
    return change(lambda store: plan_reclaim(store, chosen), **options)


COMMANDS = (gc,)
