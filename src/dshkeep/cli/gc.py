"""`gc`."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.options import change, change_options, now_option, open_store
from dshkeep.present.language import _


@click.command(help=_("Move what nothing needs any more to the trash."))
@click.option("--orphans", is_flag=True, help=_("Also subagents whose parent is gone."))
@click.option("--old-generations", is_flag=True, help=_("Also logs that a newer format has replaced."))
@click.option("--missing", is_flag=True, help=_("The sessions that cannot be found were removed on purpose."))
@click.option("--purge", is_flag=True, help=_("Delete for good, instead of to the trash."))
@now_option
@change_options
def gc(orphans: bool, old_generations: bool, missing: bool, purge: bool, now: bool, **options: Any) -> int:
    from dshkeep.operations.gc.gc import MISSING, Gc
    from dshkeep.operations.gc.retention import SECOND_LOOKS, look_again

    chosen = ("orphans",) * orphans + ("old-generations",) * old_generations + (MISSING,) * missing
    if status := change(Gc(chosen, purge, now).plan, **options):
        return status
    # Then the attachments that earlier purges freed: each is needed after all, or has waited long enough.
    if not options["as_json"]:
        return max(change(planner, **options) if planner(open_store()).items else 0 for planner in SECOND_LOOKS)
    if options["yes"] and not options["dry_run"]:  # Unseen, since --json prints only one document.
        look_again(open_store())
    return 0


COMMANDS = (gc,)
