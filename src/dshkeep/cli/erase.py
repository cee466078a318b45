"""`erase`. The string is never an argument, where the shell's history and the process list would keep it."""

from __future__ import annotations

import sys
from typing import Any

import click

from dshkeep.cli.options import change_options, open_store
from dshkeep.errors import BadUsage
from dshkeep.present.language import _


@click.command(
    short_help=_("Replace a string everywhere it is stored, for good."),
    help=_("Replace a string everywhere it is stored, for good. It is read from a hidden prompt, or standard input."),
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
@click.option("--finding", "findings", multiple=True, metavar="ID", help=_("A finding of `secrets`. May be repeated."))
@change_options
@click.pass_context
def erase(context: click.Context, /, findings: tuple[str, ...], **options: Any) -> int:
    from dshkeep.cli.confirm import confirm
    from dshkeep.operations.erase.erase import Erase
    from dshkeep.present.erase import EraseChange
    from dshkeep.present.text.erase import plan_lines, result_lines, totals_of

    if context.args:  # It may be the secret, which click's own complaint would print.
        raise BadUsage("usage", cause=_("erase takes no such argument. Type the string at its prompt, or pipe it in."))
    change = EraseChange(open_store(), Erase("" if findings else _read_string(), findings))
    return confirm(change, plan_lines, result_lines, totals_of, **options)


def _read_string() -> str:
    from dshkeep.dsh.edit.needle import LONGEST

    if sys.stdin.isatty():
        return str(click.prompt(_("The string to erase"), hide_input=True, err=True)).strip()
    try:
        return sys.stdin.buffer.read(4 * LONGEST + 8).decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise BadUsage("usage", cause=_("The string is not UTF-8 text.")) from None


COMMANDS = (erase,)
