"""`ls`, `show`, `du`, `history` and `trash ls` only read."""

from __future__ import annotations

from typing import Any

import click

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
    from dshkeep.cli.terminal import print_json
    from dshkeep.operations.look import list_sessions

    filters = filters_from(options)
    store = open_store()
    sessions = list_sessions(store, filters, sort)
    if as_json:
        print_json(sessions)
    else:
        from dshkeep.cli.render.sessions import print_sessions

        print_sessions(store, sessions, tree)
    store.remember()


@click.command(help=_("Show one session, its files and its relatives."))
@click.argument("id")
@json_option
def show(id: str, as_json: bool) -> None:
    from dshkeep.cli.render.sessions import print_details
    from dshkeep.cli.terminal import print_json
    from dshkeep.operations.look import describe
    from dshkeep.present.documents import details_document

    store = open_store()
    details = describe(store, id)
    if as_json:
        print_json(details_document(store.home, details))
    else:
        print_details(store, details)
    store.remember()


@click.command(help=_("Show where the disk space goes, and what could be freed."))
@json_option
def du(as_json: bool) -> None:
    from dshkeep.cli.render.usage import print_usage
    from dshkeep.cli.terminal import print_json
    from dshkeep.operations.usage import disk_usage

    store = open_store()
    (print_json if as_json else print_usage)(disk_usage(store))
    store.remember()


@click.command(help=_("List past operations, newest first."))
@json_option
def history(as_json: bool) -> None:
    from dshkeep.cli.render.changes import print_history
    from dshkeep.cli.terminal import print_json
    from dshkeep.operations.undo import history

    (print_json if as_json else print_history)(history(open_store()))


@click.command("ls", help=_("List what is in the trash."))
@json_option
def trash_ls(as_json: bool) -> None:
    from dshkeep.cli.render.changes import print_trash
    from dshkeep.cli.terminal import print_json
    from dshkeep.present.documents import item_document

    store = open_store()
    (print_json if as_json else print_trash)([item_document(store.home, item) for item in store.trashed()])


COMMANDS = (ls, show, du, history)
