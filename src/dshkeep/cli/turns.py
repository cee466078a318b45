"""`turn ls` and `turn rm`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import change, change_options, json_option, open_store
from dshkeep.errors import Problem
from dshkeep.present.language import _

if TYPE_CHECKING:
    from dshkeep.dsh.edit.delete_turns import SummaryChoice
    from dshkeep.operations.turns.rm import RemoveTurns


@click.command(help=_("List a session's turns."))
@click.argument("id", shell_complete=session_ids)
@json_option
def ls(id: str, as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.turns.ls import list_turns
    from dshkeep.present.text.turns import turn_lines

    terminal.show(list_turns(open_store(), id), as_json, turn_lines)


@click.command(help=_("Move turns to the trash. N is like 3, 2-5, 5- or last."))
@click.argument("id", shell_complete=session_ids)
@click.argument("numbers", metavar="N...", nargs=-1, required=True)
@click.option(
    "--summary",
    type=click.Choice(["keep", "edit", "drop"], case_sensitive=False),
    help=_("What happens to a summary that covers the turns. edit opens $EDITOR."),
)
@click.option("--with-notices", is_flag=True, help=_("Also delete later notices from the turns' jobs and subagents."))
@click.option("--with-subagents", is_flag=True, help=_("Also delete the subagents that the turns started."))
@change_options
def rm(
    id: str,
    numbers: tuple[str, ...],
    summary: SummaryChoice | None,
    with_notices: bool,
    with_subagents: bool,
    **options: Any,
) -> int:
    from dshkeep.operations.common.units import parse_numbers
    from dshkeep.operations.turns.ls import last_turn
    from dshkeep.operations.turns.rm import RemoveTurns

    turns = parse_numbers(numbers, lambda: last_turn(open_store(), id))
    request = RemoveTurns(id, turns, summary, None, with_notices, with_subagents)
    if summary == "edit":
        request = _with_edited_summary(request, options["dry_run"])
    return change(request.plan, **options)


def _with_edited_summary(request: RemoveTurns, dry_run: bool) -> RemoveTurns:
    from msgspec import structs

    from dshkeep.operations.turns.rm import choices

    summaries, texts = choices(open_store(), request).summaries, {}
    for number, summary in enumerate(summaries, 1):
        if len(summaries) > 1 and not dry_run:
            heading = _("Summary {number} of {count}, up to turn {turn}")
            click.echo(heading.format(number=number, count=len(summaries), turn=summary.last_turn), err=True)
        try:
            text = summary.text if dry_run else click.edit(summary.text, extension=".md", require_save=False)
        except (click.ClickException, UnicodeError) as error:
            raise Problem("editor-failed", cause=str(error)) from None
        texts[summary.id] = (text or "").strip()
    return structs.replace(request, summary_text=texts or None)


COMMANDS = (click.Group("turn", [ls, rm], help=_("List or delete a session's turns.")),)
