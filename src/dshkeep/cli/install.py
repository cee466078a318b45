"""`install` and `uninstall`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

from dshkeep.cli.options import change_options, open_store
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


def _change(
    planner: Callable[[Home], ProfilePlan], engine: list[str] | None, *, yes: bool, dry_run: bool, as_json: bool
) -> int:
    from dshkeep.cli import terminal
    from dshkeep.cli.confirm import ask
    from dshkeep.dsh.home import find_home
    from dshkeep.engine.store import Store
    from dshkeep.operations.install.install import apply_to_profiles
    from dshkeep.present.install import ProfileResultDocument, profile_plan_document
    from dshkeep.present.problems import describe
    from dshkeep.present.text.install import plan_lines, result_lines

    home = find_home(*click.get_current_context().obj, may_be_new=True)
    store = open_store() if home.root.is_dir() else Store(home)
    plan = planner(home)
    document = profile_plan_document(plan, engine)
    acting = bool(plan.work) and not dry_run
    if not as_json or (acting and not yes and sys.stdin.isatty()):
        terminal.print_lines(plan_lines(document, every_path=dry_run), aside=as_json)
    refusal = ask(permanent=False) if acting and not yes else None
    applied = acting and not refusal
    if applied or (yes and not dry_run and home.state.is_dir()):  # With nothing to do, it still clears a dead lock.
        apply_to_profiles(store, lambda: planner(home), plan)
    if as_json:
        terminal.print_json(ProfileResultDocument(document, applied, describe(refusal) if refusal else None))
    elif refusal:
        terminal.complain(describe(refusal))
    elif applied:
        terminal.print_lines(result_lines(document))
    return int(bool(refusal or plan.skipped))


COMMANDS = (install, uninstall)
