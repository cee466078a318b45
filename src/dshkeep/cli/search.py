"""`search`."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.options import filter_options, filters_from, json_option, open_store
from dshkeep.present.language import _


@click.command(help=_("Search prompts, replies, tool calls and titles. Case matters only if TEXT has a capital."))
@click.argument("text")
@click.option("--regex", is_flag=True, help=_("TEXT is a regular expression, in Python's syntax."))
@filter_options
@click.option("--trash", is_flag=True, help=_("Also search deleted sessions and turns."))
@click.option("--limit", type=click.IntRange(1), metavar="N", help=_("Stop after this many hits."))
@click.option(
    "--per-session", type=click.IntRange(1), default=10, metavar="N", help=_("Most hits in one session. Default: 10.")
)
@json_option
def search(
    text: str, regex: bool, trash: bool, limit: int | None, per_session: int, as_json: bool, **options: Any
) -> int:
    from dshkeep.cli import terminal
    from dshkeep.operations.search.search import Search, search
    from dshkeep.present.text.search import hit_lines

    filters = filters_from(options)
    store = open_store()
    hits = search(store, Search(text, regex, trash, limit, per_session), filters)
    terminal.show(hits, as_json, hit_lines)
    if not hits and not as_json:
        terminal.print_lines([_("Nothing was found.")], aside=True)
    store.remember()
    return 0 if hits else 1


COMMANDS = (search,)
