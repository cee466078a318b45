"""Options that several commands share, and the store that the global ones name."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.shared import given, note, roots
from dshkeep.present.language import _

if TYPE_CHECKING:
    from dshkeep.engine.apply import Planner
    from dshkeep.engine.store import Store
    from dshkeep.operations.common.filters import Filters

Command = TypeVar("Command", bound=Callable[..., Any])


def open_store(*, may_be_new: bool = False) -> Store:
    """The home that the user named, after any interrupted operation has been settled."""
    from dshkeep.cli.progress import progress_line
    from dshkeep.cli.terminal import teller
    from dshkeep.engine import unpacked
    from dshkeep.engine.roots import open_home
    from dshkeep.engine.store import Store

    if (home := given("--home")) and os.path.isfile(path := os.path.expanduser(home)):
        from dshkeep.cli.zip_home import open_zip

        return open_zip(path)
    store = Store(
        open_home(*roots(click.get_current_context()), may_be_new=may_be_new), tell=teller(), progress=progress_line
    )
    unpacked.sweep(store.home)
    if store.has_unfinished_work():
        from dshkeep.engine.recovery import recover  # It brings all the editing code with it.

        recover(store)
    return store


def change(planner: Planner, *, may_be_new: bool = False, **options: bool) -> int:
    """Show, confirm and apply a plan that is made of trash items, such as a request's."""
    from dshkeep.cli.confirm import confirm
    from dshkeep.engine import unpacked
    from dshkeep.present.change import TrashChange
    from dshkeep.present.text.changes import plan_lines, result_lines, totals_of

    lines = partial(plan_lines, every_item=options["dry_run"], every_path=bool(given("--verbose")))
    trash_change = TrashChange(open_store(may_be_new=may_be_new), planner)
    with unpacked.keeping():
        return confirm(trash_change, lines, lambda done, _plan: result_lines(done), totals_of, **options)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


now_option = click.option(
    "--now", is_flag=True, help=_("Do not wait a day for a DSH that cannot say which attachments it is about to send.")
)
json_option = click.option(
    "--json",
    "as_json",
    is_flag=True,
    callback=lambda context, _option, here: here or "--json" in context.meta,
    help=_("Print one JSON document."),
)
_noted_flag = partial(click.option, is_flag=True, expose_value=False, callback=note)

change_options = _together(
    click.option("-y", "--yes", is_flag=True, help=_("Do not ask. Every check still applies.")),
    click.option("-n", "--dry-run", is_flag=True, help=_("Only show the plan.")),
    _noted_flag("-v", "--verbose", help=_("Show the whole plan, with every path.")),
    _noted_flag("-q", "--quiet", help=_("With --yes, say nothing unless there is a problem.")),
    json_option,
)

host_options = _together(
    click.option("--profile", metavar="NAME", help=_("The DSH that runs this profile, if there are several.")),
    click.option("--pid", type=int, metavar="PID", help=_("The DSH with this process id.")),
)

filter_options = _together(
    click.option("--workspace", metavar="PATH", help=_("Sessions of this workspace: its folder, or its name.")),
    click.option(
        "--kind",
        multiple=True,
        type=click.Choice(["session", "fork", "subagent", "teammate"], case_sensitive=False),
        help=_("Sessions of this kind. May be repeated."),
    ),
    click.option(
        "--parent",
        metavar="ID",
        shell_complete=session_ids,
        help=_("Subagents of this session; with --kind fork, its forks."),
    ),
    click.option("--title", metavar="TEXT", help=_("Titles that contain this text, in any case.")),
    click.option("--containing", metavar="TEXT", help=_("Sessions in which `search` finds this text.")),
    click.option("--older-than", metavar="AGE", help=_("No activity for this long (12h, 30d, 6mo), or since a date.")),
    click.option("--newer-than", metavar="AGE", help=_("Some activity within this time, or since a date.")),
    click.option("--larger-than", metavar="SIZE", help=_("Larger than this (500kB, 10MiB).")),
    click.option("--archived", is_flag=True, help=_("Archived sessions.")),
    click.option("--pinned", is_flag=True, help=_("Pinned sessions.")),
    click.option("--empty", is_flag=True, help=_("Sessions in which nothing was ever said.")),
    click.option("--orphans", is_flag=True, help=_("Subagents whose parent is gone.")),
    click.option("--leftovers", is_flag=True, help=_("Folders that DSH does not show, orphans included.")),
)


ids_option = click.option("--ids", "only_ids", is_flag=True, help=_("Print only whole ids, one a line."))


def print_ids(ids: Iterable[str], as_json: bool) -> int:
    """Each once. Returns how many."""
    from dshkeep.cli import terminal
    from dshkeep.present.text.style import safe

    distinct = list(dict.fromkeys(ids))
    terminal.show(distinct, as_json, lambda each: map(safe, each))
    return len(distinct)


def change_nothing(verb: str, **options: bool) -> int:
    """For an empty pipe. To some requests, no ids mean all sessions."""
    from dshkeep.engine.plan import Plan

    return change(lambda _store: Plan(verb), **options)


def ids_from(typed: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
    """The ids, with those on standard input in place of `-`, and whether there was a `-`."""
    if "-" not in typed:
        return typed, False
    from dshkeep.operations.common.ids import ids_in

    piped = ids_in(sys.stdin.buffer.read())
    # Standard input is used up, so the answer must come from the terminal itself, if there is one.
    with suppress(OSError):
        sys.stdin = open("CONIN$" if os.name == "nt" else "/dev/tty", errors="replace")  # noqa: SIM115
    return (*(id for id in typed if id != "-"), *piped), True


def filters_from(options: dict[str, Any]) -> Filters:
    """Take the filter options out of `options`."""
    from dshkeep.operations.common.filters import Filters
    from dshkeep.operations.common.units import parse_cutoff, parse_size

    older, newer, size = options.pop("older_than"), options.pop("newer_than"), options.pop("larger_than")
    as_typed = "workspace", "parent", "title", "containing", "archived", "pinned", "empty", "orphans", "leftovers"
    return Filters(
        kinds=options.pop("kind"),
        active_before=None if older is None else parse_cutoff(older),
        active_since=None if newer is None else parse_cutoff(newer),
        larger_than=None if size is None else parse_size(size),
        **{name: options.pop(name) for name in as_typed},
    )
