"""`image ls`, `image offload` and `image restore`."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import change, change_options, json_option, open_store
from dshkeep.present.language import _


@click.command(help=_("List a session's images."))
@click.argument("id", shell_complete=session_ids)
@json_option
def ls(id: str, as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.images.ls import list_images
    from dshkeep.present.text.images import image_lines

    terminal.show(list_images(open_store(), id), as_json, image_lines)


@click.command(help=_("Stop sending images to the model. N is like 3, 2-5, 5- or last."))
@click.argument("id", shell_complete=session_ids)
@click.argument("numbers", metavar="[N]...", nargs=-1)
@click.option("--oldest", type=click.IntRange(0), metavar="N", help=_("The oldest N that are in context."))
@click.option("--keep-newest", type=click.IntRange(0), metavar="N", help=_("All in context but the newest N."))
@click.option("--all", "everything", is_flag=True, help=_("All of the session's images."))
@click.option("--delete-stored", is_flag=True, help=_("Also move DSH's stored copies to the trash."))
@click.option("--even-if-shared", is_flag=True, help=_("Even those that are used elsewhere; offload them there too."))
@click.option("--delete-source", is_flag=True, help=_("Also move the files that a tool read to the trash."))
@change_options
def offload(id: str, numbers: tuple[str, ...], yes: bool, dry_run: bool, as_json: bool, **choices: Any) -> int:
    from dshkeep.operations.images.offload import Offload

    request = Offload(id, _numbers(id, numbers), **choices)
    return change(request.plan, yes=yes, dry_run=dry_run, as_json=as_json)


@click.command(help=_("Send offloaded images to the model again. N is like 3, 2-5, 5- or last."))
@click.argument("id", shell_complete=session_ids)
@click.argument("numbers", metavar="[N]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help=_("All of the session's offloaded images."))
@change_options
def restore(id: str, numbers: tuple[str, ...], everything: bool, yes: bool, dry_run: bool, as_json: bool) -> int:
    from dshkeep.operations.images.restore import PutBack

    request = PutBack(id, _numbers(id, numbers), everything)
    return change(request.plan, yes=yes, dry_run=dry_run, as_json=as_json)


def _numbers(id: str, typed: tuple[str, ...]) -> tuple[int, ...]:
    from dshkeep.operations.common.units import parse_numbers
    from dshkeep.operations.images.ls import list_images

    return parse_numbers(typed, lambda: len(list_images(open_store(), id))) if typed else ()


COMMANDS = (
    click.Group("image", [ls, offload, restore], help=_("List a session's images, or stop sending them to the model.")),
)
