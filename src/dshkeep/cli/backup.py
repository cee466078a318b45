"""`backup`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import click

from dshkeep.cli.options import change_options, open_store
from dshkeep.cli.shared import given
from dshkeep.errors import BadUsage
from dshkeep.present.language import _

if TYPE_CHECKING:
    from dshkeep.engine.apply import Planner
    from dshkeep.engine.store import Store


@click.command(
    short_help=_("Bring a second home, DIR, up to date with this one."),
    help=_("Bring a second home, DIR, up to date with this one. What is deleted here stays there."),
)
@click.argument("folder", metavar="DIR", type=click.Path(readable=False))
@click.option("--clean", is_flag=True, help=_("Then remove from it, for good, what was purged here."))
@click.option("--restore", metavar="ITEM", help=_("Only bring back an earlier copy from the backup's trash."))
@click.option("--adopt", is_flag=True, help=_("Go on with a backup that another home made."))
@click.option("--forget", is_flag=True, help=_("Only take it off this home's list of backups."))
@change_options
def backup(folder: str, clean: bool, restore: str | None, adopt: bool, forget: bool, **options: bool) -> int:
    from dshkeep.cli import terminal
    from dshkeep.operations.carry.backup import backup as operation

    if sum((clean, restore is not None, adopt, forget)) > 1:
        raise BadUsage("usage", cause=_("Give only one of --clean, --restore, --adopt and --forget."))
    if options["dry_run"] and not clean and restore is None:
        raise BadUsage("usage", cause=_("--dry-run goes with --clean or --restore."))
    store = open_store()
    if clean:
        return _clean(store, folder, options)
    if restore is not None:
        return _restore(store, folder, restore, options)
    if forget:
        path = operation.forget(store, folder)
        said = _("It is no longer a backup of this home. Its files are left as they are.")
        terminal.show({"forgotten": path}, options["as_json"], lambda _document: [said])
        return 0
    from dshkeep.present.backup import backup_document
    from dshkeep.present.text.backup import problem_lines, report_lines

    done = backup_document(operation.back_up(store, folder, adopt=adopt))
    if given("--quiet") and not options["as_json"]:
        terminal.print_lines(problem_lines(done.unreached, "unreached"), aside=True)
    else:
        terminal.show(done, options["as_json"], report_lines)
    return int(bool(done.unreached))


def _restore(store: Store, folder: str, item: str, options: dict[str, bool]) -> int:
    from dshkeep.cli.confirm import confirm
    from dshkeep.operations.carry.backup.clean import opened, plan_swap
    from dshkeep.operations.carry.backup.folder import shell_argument
    from dshkeep.present.change import TrashChange
    from dshkeep.present.text.earlier_copies import swap_lines, swapped_lines

    known, held = opened(store, folder)
    change = TrashChange(held, partial(plan_swap, item))
    return confirm(change, swap_lines, partial(swapped_lines, shell_argument(known)), None, **options)


def _clean(store: Store, folder: str, options: dict[str, bool]) -> int:
    from dshkeep.operations.carry.backup.backup import back_up
    from dshkeep.operations.carry.backup.clean import opened, plan_cleaning, sweep

    opened(store, folder)
    if not options["dry_run"]:
        back_up(store, folder)  # It moves the logs that still hold a purged turn to the backup's trash.
    known, held = opened(store, folder)
    status = _change(held, partial(plan_cleaning, store, known), options)
    if not options["dry_run"]:
        sweep(held)
        back_up(store, folder)  # A scratch folder goes whole, and may have new files at home.
    return status


def _change(held: Store, planner: Planner, options: dict[str, bool]) -> int:
    from dshkeep.cli.confirm import confirm
    from dshkeep.present.change import TrashChange
    from dshkeep.present.text.changes import result_lines, totals_of
    from dshkeep.present.text.earlier_copies import cleaning_lines

    lines = partial(cleaning_lines, every_item=options["dry_run"], every_path=bool(given("--verbose")))
    return confirm(TrashChange(held, planner), lines, lambda done, _plan: result_lines(done), totals_of, **options)


COMMANDS = (backup,)
