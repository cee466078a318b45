"""`ls`, `show`, `du`, `rm`, and the commands that archive and pin."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import (
    change,
    change_options,
    filter_options,
    filters_from,
    ids_from,
    ids_option,
    json_option,
    now_option,
    open_store,
    print_ids,
)
from dshkeep.present.language import _

_ORDERS = ["activity", "age", "created", "size", "title", "workspace", "id"]


def _piping(command: str) -> str:
    advice = _(
        "With - as the ID, ids are read from standard input, and count as a filter. "
        "Use this and not xargs, which runs the command even when there are none:"
    )
    return f"{advice}\n\n\b\n  dshkeep search TEXT --ids | dshkeep {command} -"


@click.command(help=_("List sessions."))
@filter_options
@click.option("--tree", is_flag=True, help=_("Show subagents and forks under their parents."))
@click.option(
    "--sort",
    type=click.Choice(_ORDERS, case_sensitive=False),
    default="activity",
    help=_("Default: activity, newest first. age is oldest first; size, largest first."),
)
@click.option("--limit", type=click.IntRange(1), metavar="N", help=_("Only the first N, in that order."))
@ids_option
@json_option
def ls(tree: bool, sort: str, limit: int | None, only_ids: bool, as_json: bool, **options: Any) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.sessions.ls import list_sessions

    filters = filters_from(options)
    store = open_store()
    sessions = list_sessions(store, filters, sort)[:limit]
    if only_ids:
        print_ids((info.id for info in sessions), as_json)
    elif as_json:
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
    from dshkeep.operations.sessions.show import describe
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
    from dshkeep.present.text.sessions import usage_lines

    store = open_store()
    terminal.show(disk_usage(store), as_json, usage_lines)
    store.remember()


@click.command(
    short_help=_("Move sessions to the trash, with their subagents."),
    help=_(
        "Move sessions to the trash, with their subagents. Forks stay.\n\n"
        "An ID is any unambiguous start of one. A filter never selects a pinned or busy session, or its subagents."
    )
    + f"\n\n{_piping('rm')}",
)
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=session_ids)
@filter_options
@click.option("--team", is_flag=True, help=_("Also delete a subagent's siblings."))
@click.option("--family", is_flag=True, help=_("Also delete a subagent's root, and all of the root's subagents."))
@click.option("--stop", is_flag=True, help=_("Stop the work of a busy session that you name. Needs the plugin."))
@click.option("--purge", is_flag=True, help=_("Delete for good, instead of to the trash."))
@now_option
@change_options
def rm(ids: tuple[str, ...], team: bool, family: bool, stop: bool, purge: bool, now: bool, **options: Any) -> int:
    from dshkeep.operations.sessions.rm import Remove

    filters = filters_from(options)
    ids, piped = ids_from(ids)
    request = Remove(ids, filters, team, family, purge, stop, piped=piped, now=now)
    return change(request.plan, **options)


def _marking(name: str, summary: str, details: str) -> click.Command:
    @click.command(name, short_help=summary, help=f"{summary}\n\n{details}\n\n{_piping(name)}")
    @click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=session_ids)
    @filter_options
    @change_options
    def command(ids: tuple[str, ...], **options: Any) -> int:
        from dshkeep.operations.sessions.marks import MARKINGS

        filters = filters_from(options)
        ids, piped = ids_from(ids)
        return change(MARKINGS[name](ids, filters, piped).plan, **options)

    return command


archive = _marking(
    "archive",
    _("Archive sessions, which hides them in DSH's sidebar."),
    _("A session that is busy, or has a schedule or a git worktree, is spared. A filter also spares a pinned one."),
)
unarchive = _marking("unarchive", _("Bring archived sessions back to DSH's sidebar."), _("Each returns to its place."))
pin = _marking("pin", _("Pin sessions."), _("A filter never selects a pinned session for deleting or archiving."))
unpin = _marking("unpin", _("Unpin sessions."), _("Undo gives each pin its old place."))

COMMANDS = (ls, show, du, rm, archive, unarchive, pin, unpin)
