"""The `dshkeep` command and its global options."""

from __future__ import annotations

import click

from dshkeep.cli import doctor, erase, gc, host, images, install, read, scratch, search, secrets, sessions, trash, turns
from dshkeep.present.language import _


@click.group(
    help=_("Look at, delete and restore DeepSeek Harness sessions. Every change is shown first."),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--home", metavar="DIR", help=_("DSH's home. Default: $DSH_HOME, else ~/.dsh."))
@click.option("--sessions-root", metavar="DIR", help=_("The session logs, if not where the profile keeps them."))
@click.option("--storages-root", metavar="DIR", help=_("The JSON stores, if not where the profile keeps them."))
@click.version_option(package_name="dshkeep", message="%(prog)s %(version)s")
@click.pass_context
def dshkeep(context: click.Context, home: str | None, sessions_root: str | None, storages_root: str | None) -> None:
    for option, value in (("--home", home), ("--sessions-root", sessions_root), ("--storages-root", storages_root)):
        # An unset shell variable must not fall back to the user's real home.
        if value is not None and not value.strip():
            raise click.UsageError(_("{option} is empty.").format(option=option))
    context.obj = home, sessions_root, storages_root


for module in (doctor, erase, gc, host, images, install, read, scratch, search, secrets, sessions, trash, turns):
    for command in module.COMMANDS:
        dshkeep.add_command(command)
