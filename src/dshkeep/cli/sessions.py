"""`ls`, `show`, `du`, `history` and `trash ls` only read."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import filter_options, filters_from, json_option, open_store
from dshkeep.present.language import _

_ORDERS = ["activity", "age", "created", "size", "title", "workspace", "id"]


@click.command(help=_("List sessions."))
@filter_options
@click.option("--tree", is_flag=True, help=_("Show subagents and forks under their parents."))
@click.option(
    "--sort",
    type=click.Choice(_ORDERS, case_sensitive=False),
    default="activity",
    help=_("Default: activity, newest first. age is oldest first; size, largest first."),
)
@json_option
def ls(tree: bool, sort: str, as_json: bool, **options: Any) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.sessions.ls import list_sessions

    filters = filters_from(options)
    store = open_store()
    sessions = list_sessions(store, filters, sort)
    if as_json:
        terminal.print_json(sessions)
    else:
        from dshkeep.present.text.sessions import session_lines

        terminal.print_lines(session_lines(store, sessions, tree))
    store.remember()


@click.command(help=_("Show one session, its files and its relatives."))
@click.argument("id", shell_complete=session_ids)
@json_option
def show(id: str, as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.sessions.ls import describe
    from dshkeep.present.documents import details_document
    from dshkeep.present.text.sessions import details_lines

    store = open_store()
    details = describe(store, id)
    if as_json:
        terminal.print_json(details_document(store.home, details))
    else:
        terminal.print_lines(details_lines(store, details))
    store.remember()


@click.command(help=_("Show where the disk space goes, and what could be freed."))
@json_option
def du(as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.sessions.du import disk_usage
    from dshkeep.present.text.du import usage_lines

    store = open_store()
    terminal.show(disk_usage(store), as_json, usage_lines)
    store.remember()


@click.command(help=_("List past operations, newest first."))
@json_option
def history(as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.trash.undo import history
    from dshkeep.present.documents import history_document
    from dshkeep.present.text.changes import history_lines

    entries = history(open_store())
    if as_json:
        terminal.print_json(list(map(history_document, entries)))
    else:
        terminal.print_lines(history_lines(entries))


@click.command("ls", help=_("List what is in the trash."))
@json_option
def trash_ls(as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.present.documents import item_document
    from dshkeep.present.text.changes import trash_lines

    store = open_store()
    terminal.show([item_document(store.home, item) for item in store.trashed()], as_json, trash_lines)


COMMANDS = (ls, show, du, history)
