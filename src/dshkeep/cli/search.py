"""`search`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import filter_options, filters_from, ids_option, json_option, open_store, print_ids
from dshkeep.present.language import _

if TYPE_CHECKING:
    from dshkeep.operations.search.search import Hit

_INTERRUPTED = 130


@click.command(help=_("Search prompts, replies, tool calls and titles. Case matters only if TEXT has a capital."))
@click.argument("text")
@click.option("--regex", is_flag=True, help=_("TEXT is a regular expression, in Python's syntax."))
@click.option(
    "--session",
    metavar="ID",
    shell_complete=session_ids,
    help=_("Only this session, also if it is in the trash, and all of its hits."),
)
@filter_options
@click.option("--trash", is_flag=True, help=_("Also search deleted sessions and turns."))
@click.option("--limit", type=click.IntRange(1), metavar="N", help=_("Stop after this many hits."))
@click.option(
    "--per-session", type=click.IntRange(1), default=10, metavar="N", help=_("Most hits in one session. Default: 10.")
)
@ids_option
@json_option
def search(
    text: str,
    regex: bool,
    session: str | None,
    trash: bool,
    limit: int | None,
    per_session: int,
    only_ids: bool,
    as_json: bool,
    **options: Any,
) -> int:
    from contextlib import closing

    from dshkeep.cli import terminal
    from dshkeep.operations.search.search import Search, hits_as_found

    is_default = click.get_current_context().get_parameter_source("per_session") is click.core.ParameterSource.DEFAULT
    most = 1 if only_ids else None if session is not None and is_default else per_session
    wanted = Search(text, regex, trash, limit, most, session)
    filters = filters_from(options)
    store = open_store()
    with closing(hits_as_found(store, wanted, filters)) as batches:
        if only_ids:
            status = 0 if print_ids((hit.id for batch in batches for hit in batch), as_json) else 1
        elif as_json:
            terminal.print_json(hits := [hit for batch in batches for hit in batch])
            status = 0 if hits else 1
        else:
            try:
                status = 0 if _print_as_found(batches, wanted.session is not None) else 1
            except KeyboardInterrupt:  # The usual way to say that the hit has come.
                terminal.print_lines([])
                return _INTERRUPTED
    store.remember()
    return status


def _print_as_found(batches: Iterable[list[Hit]], of_one_session: bool) -> bool:
    """Whether there were any."""
    from dshkeep.cli import terminal
    from dshkeep.present.text.search import hit_lines, reading_hint

    coming = iter(batches)
    first = None
    if earliest := next(coming, None):
        first = earliest[0]
        terminal.print_batches(hit_lines(hits, of_one_session) for hits in chain([earliest], coming))
    terminal.print_lines([reading_hint(first) if first else _("Nothing was found.")], aside=True)
    return first is not None


COMMANDS = (search,)
