"""`cat`."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import json_option, open_store
from dshkeep.present.language import _

if TYPE_CHECKING:
    from dshkeep.dsh.log.messages import Message
    from dshkeep.operations.read.source import Conversation

_WIDEST = 120


@click.command(
    short_help=_("Print a conversation as Markdown."),
    help=_(
        "Print a conversation as Markdown, also an archived or trashed one.\n\n"
        "N picks turns: 3, 2-5, 5- or last. The ID may be an item in the trash, such as op-7.2."
    ),
)
@click.argument("id", shell_complete=session_ids)
@click.argument("numbers", metavar="[N]...", nargs=-1)
@click.option("--tools", is_flag=True, help=_("Add each tool call's input and output."))
@click.option("--reasoning", is_flag=True, help=_("Add the model's reasoning."))
@click.option("--redact", is_flag=True, help=_("Mask the keys and tokens that `secrets` finds."))
@json_option
def cat(id: str, numbers: tuple[str, ...], as_json: bool, **wanted: bool) -> None:
    from dshkeep.cli.progress import progress_line
    from dshkeep.operations.read.cat import Cat, conversation
    from dshkeep.present import markdown

    store = open_store()
    store.hurried = True
    with conversation(store, Cat(id, None, numbers, **wanted)) as (about, messages):
        progress_line.clear()
        if as_json:
            _print_json(about, messages)
        elif sys.stdout.isatty():
            _page(markdown.blocks(about, messages))
        else:
            for number, block in enumerate(markdown.blocks(about, messages)):
                sys.stdout.write(f"\n{block}\n" if number else f"{block}\n")
        sys.stdout.flush()


def _print_json(about: Conversation, messages: Iterable[Message]) -> None:
    """One document, but never all of it in memory."""
    from dshkeep.cli.terminal import safe_json

    write = sys.stdout.buffer.write
    write(b'{"session":%s,"messages":[' % safe_json(about))
    for number, message in enumerate(messages):
        write(b"," * bool(number) + safe_json(message))
    write(b"]}\n")


def _page(blocks: Iterable[str]) -> None:
    import shutil

    from dshkeep.cli.terminal import page
    from dshkeep.present.text.read import drawn

    gc.enable()  # Drawing makes cycles.
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    page(drawn(blocks, width))


COMMANDS = (cat,)
