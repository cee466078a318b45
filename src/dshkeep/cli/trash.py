"""`history`, `undo`, `give-up`, and `trash ls`, `restore` and `purge`."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.completion import trashed_ids, undoable_operations, unfinished_operations
from dshkeep.cli.options import change, change_nothing, change_options, ids_from, json_option, now_option, open_store
from dshkeep.present.language import _


@click.command(help=_("List past operations, newest first."))
@json_option
def history(as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.trash.undo import history
    from dshkeep.present.documents import history_document
    from dshkeep.present.text.trash import history_lines

    entries = history(open_store())
    if as_json:
        terminal.print_json(list(map(history_document, entries)))
    else:
        terminal.print_lines(history_lines(entries))


@click.command("ls", help=_("List what is in the trash."))
@json_option
def trash_ls(as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.present.documents import trash_documents
    from dshkeep.present.text.trash import trash_lines

    store = open_store()
    terminal.show(trash_documents(store, store.trashed()), as_json, trash_lines)
    store.remember()


@click.command(help=_("Take back an operation; by default, your newest."))
@click.argument("operation", metavar="[OP]", required=False, shell_complete=undoable_operations)
@change_options
def undo(operation: str | None, **options: Any) -> int:
    from dshkeep.operations.trash.undo import Undo

    return change(Undo(operation).plan, **options)


@click.command("give-up", help=_("Stop trying to finish an operation that is stuck."))
@click.argument("operation", metavar="OP", shell_complete=unfinished_operations)
@change_options
def give_up(operation: str, **options: Any) -> int:
    from dshkeep.cli.confirm import confirm
    from dshkeep.present.text.trash import giving_up_lines
    from dshkeep.present.trash import GiveUpChange

    stuck, done = GiveUpChange(open_store(), operation), _("Gave up {operation}.")
    return confirm(stuck, giving_up_lines, lambda _done, plan: [done.format(operation=plan.operation)], **options)


@click.command(help=_("Bring sessions back, with their subagents."))
@click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=trashed_ids)
@change_options
def restore(ids: tuple[str, ...], **options: Any) -> int:
    from dshkeep.operations.trash.restore import Restore

    return change(Restore(ids_from(ids)[0]).plan, **options)


@click.command(help=_("Delete from the trash, for good."))
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=trashed_ids)
@click.option("--all", "everything", is_flag=True, help=_("Everything in the trash."))
@click.option("--older-than", metavar="AGE", help=_("What has been in the trash for this long (12h, 30d, 6mo)."))
@now_option
@change_options
def purge(ids: tuple[str, ...], everything: bool, older_than: str | None, now: bool, **options: Any) -> int:
    from dshkeep.operations.common.units import parse_cutoff
    from dshkeep.operations.trash.purge import Purge

    ids, piped = ids_from(ids)
    if piped and not ids:
        return change_nothing("purge", **options)
    request = Purge(ids, everything, None if older_than is None else parse_cutoff(older_than), now)
    return change(request.plan, **options)


@click.command(help=_("Delete everything in the trash, for good. The same as `trash purge --all`."))
@now_option
@change_options
@click.pass_context
def empty(context: click.Context, /, **options: Any) -> int:
    return int(context.invoke(purge, everything=True, **options))


trash = click.Group("trash", [trash_ls, restore, purge, empty], help=_("List, restore or purge what was deleted."))

COMMANDS = (history, undo, give_up, trash)
