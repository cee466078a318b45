"""`doctor` and `mv`."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import change, change_nothing, change_options, ids_from, open_store
from dshkeep.cli.shared import given
from dshkeep.present.language import _


@click.command(
    short_help=_("Find what DSH cannot list, load or run, and mend it."),
    help=_("Find what DSH cannot list, load or run. Without --fix it only reads. Exits 1 if there is damage."),
)
@click.option("--fix", is_flag=True, help=_("Mend it. The originals go to the trash."))
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=session_ids)
@change_options
def doctor(fix: bool, ids: tuple[str, ...], **options: Any) -> int:
    from dshkeep.cli import terminal
    from dshkeep.operations.doctor.doctor import Fix, examine
    from dshkeep.present.doctor import ReportDocument, report_document
    from dshkeep.present.text.doctor import report_lines

    ids, piped = ids_from(ids)
    none_chosen = piped and not ids
    if fix:
        return change_nothing("repair", **options) if none_chosen else change(Fix(ids).plan, **options)
    report = ReportDocument([], [], []) if none_chosen else report_document(examine(open_store(), ids))
    is_damaged = bool(report.fixable or report.unfixable)
    if options["as_json"] or not given("--quiet"):
        terminal.show(
            report, options["as_json"], (lambda report: [_("Nothing to do.")]) if none_chosen else report_lines
        )
    elif is_damaged:
        terminal.print_lines(report_lines(report), aside=True)
    return int(is_damaged)


@click.command(
    short_help=_("Give a moved project's sessions its new folder."),
    help=_("Give the sessions of a project that has moved its new folder. The project's files stay put."),
)
@click.argument("old")
@click.argument("new")
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=session_ids)
@change_options
def mv(old: str, new: str, ids: tuple[str, ...], **options: Any) -> int:
    from dshkeep.operations.doctor.mv import Move

    ids, piped = ids_from(ids)
    if piped and not ids:
        return change_nothing("mv", **options)
    return change(Move(old, new, ids).plan, **options)


COMMANDS = (doctor, mv)
