"""Options that count wherever they stand on the command line. They reach no command as an argument."""

from __future__ import annotations

from typing import Any

import click

from dshkeep.present.language import _


def note(context: click.Context, option: click.Parameter, value: str | bool | None) -> None:
    """The callback of such an option. All the contexts of one command line share `meta`."""
    if value is None or value is False:
        return
    name = max(option.opts, key=len)
    # An unset shell variable must not fall back to the user's real home.
    if isinstance(value, str) and not value.strip():
        raise click.UsageError(_("{option} is empty.").format(option=name))
    if context.meta.setdefault(name, value) != value:
        raise click.UsageError(_("{option} is given twice, with different folders.").format(option=name))
    if "--quiet" in context.meta and "--verbose" in context.meta:
        raise click.UsageError(_("Give either --quiet or --verbose."))


def given(name: str) -> Any:
    return click.get_current_context().meta.get(name)


def roots(context: click.Context) -> tuple[str | None, str | None, str | None]:
    return context.meta.get("--home"), context.meta.get("--sessions-root"), context.meta.get("--storages-root")


def _folder(name: str, help: str) -> click.Option:
    return click.Option([name], metavar="DIR", expose_value=False, callback=note, help=help)


FOLDERS = (
    _folder("--home", _("DSH's home. Default: $DSH_HOME, else ~/.dsh.")),
    _folder("--sessions-root", _("The session logs, if not where the profile keeps them.")),
    _folder("--storages-root", _("The JSON stores, if not where the profile keeps them.")),
)
EARLY_JSON = click.Option(
    ["--json"], is_flag=True, expose_value=False, callback=note, help=_("Print one JSON document.")
)
"""For the place before a command's name."""
