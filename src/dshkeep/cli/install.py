"""`install` and `uninstall`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from dshkeep.cli.options import change_options, open_store
from dshkeep.cli.shared import given, roots
from dshkeep.present.language import _

if TYPE_CHECKING:
    from collections.abc import Callable

    from dshkeep.dsh.home import Home
    from dshkeep.operations.install.install import ProfilePlan

_profile_option = click.option(
    "--profile", metavar="NAME", help=_("DSH's profile. Default: web and desktop where they exist, else web.")
)


@click.command(help=_("Add the plugin to DSH's page, or upgrade it."))
@_profile_option
@change_options
def install(profile: str | None, **options: Any) -> int:
    from dshkeep.operations.install.install import plan_install
    from dshkeep.operations.install.interpreter import engine_command

    engine = engine_command()
    return _change(lambda home: plan_install(home, profile, engine), engine, **options)


@click.command(help=_("Remove the plugin from DSH. The trash stays."))
@_profile_option
@change_options
def uninstall(profile: str | None, **options: Any) -> int:
    from dshkeep.operations.install.install import plan_uninstall

    return _change(lambda home: plan_uninstall(home, profile), None, **options)


def _change(planner: Callable[[Home], ProfilePlan], engine: list[str] | None, **options: bool) -> int:
    from dshkeep.cli.confirm import confirm
    from dshkeep.dsh.home import find_home
    from dshkeep.engine.store import Store
    from dshkeep.present.install import InstallChange
    from dshkeep.present.text.install import plan_lines, result_lines

    home = find_home(*roots(click.get_current_context()), may_be_new=True)
    change = InstallChange(open_store() if home.root.exists() else Store(home), lambda: planner(home), engine)
    if options["yes"] and not options["dry_run"] and home.state.is_dir():
        change.plan()
        if change.is_empty:  # It still clears the lock that a killed run has left.
            change.apply(change.digest)
    return confirm(
        change, lambda plan: plan_lines(plan, options["dry_run"] or given("--verbose")), result_lines, None, **options
    )


COMMANDS = (install, uninstall)
