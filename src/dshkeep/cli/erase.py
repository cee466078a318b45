"""`erase`. The string is never an argument, where the shell's history and the process list would keep it."""

from __future__ import annotations

import sys
from typing import Any

import click

from dshkeep.cli.options import change_options, open_store
from dshkeep.errors import BadUsage, Problem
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
    from msgspec import structs

    from dshkeep.cli import confirm
    from dshkeep.operations.erase.erase import Erase
    from dshkeep.present import erase

    if context.args:  # click's own complaint would repeat it.
        raise BadUsage("usage", cause=_("erase takes no such argument. Type the string at its prompt, or pipe it in."))
    store = open_store()
    erasure = Erase("" if findings else _read_string(), findings).erasure(store)
    plan = erasure.plan()
    if not options["dry_run"] and store.hosts.is_sandboxed:
        raise Problem("sandboxed")
    shown = erase.plan_document(plan)

    def act() -> tuple[dict[str, object], str]:
        result = erase.result_document(erasure.apply(plan.digest))
        return structs.asdict(result), "\n".join(erase.result_lines(result, shown))

    options["yes"] |= not plan.hits
    return confirm.act(shown, erase.plan_lines(shown), act, permanent=True, **options)


def _read_string() -> str:
    from dshkeep.dsh.edit.needle import LONGEST

    if sys.stdin.isatty():
        return str(click.prompt(_("The string to erase"), hide_input=True, err=True)).strip()
    try:
        return sys.stdin.buffer.read(4 * LONGEST + 8).decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise BadUsage("usage", cause=_("The string is not UTF-8 text.")) from None


COMMANDS = (erase,)
