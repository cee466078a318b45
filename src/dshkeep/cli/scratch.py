"""`scratch status`, `enable`, `disable`, `gc` and `keep`."""

from __future__ import annotations

import sys
from typing import Any

import click

from dshkeep.cli.completion import session_ids
from dshkeep.cli.options import change, change_options, json_option, open_store
from dshkeep.present.language import _

workspace_option = click.option("--workspace", default=".", metavar="PATH", help=_("Default: the current folder."))


@click.command(help=_("Show whether the workspace is isolated, and its scratch folders."))
@workspace_option
@json_option
def status(workspace: str, as_json: bool) -> None:
    from dshkeep.cli import terminal
    from dshkeep.operations.scratch.isolation import find_workspace, isolation
    from dshkeep.present.text.scratch import isolation_lines

    terminal.show(isolation(open_store(), find_workspace(workspace)), as_json, isolation_lines)


def _switch(name: str, help: str) -> click.Command:
    @click.command(name, help=help)
    @workspace_option
    @change_options
    def switch(workspace: str, **options: Any) -> int:
        from dshkeep.operations.scratch.isolation import Isolate

        return change(Isolate(workspace, on=name == "enable").plan, **options)

    return switch


@click.command(help=_("Remove empty scratch folders, and trash those of sessions that are long gone."))
@workspace_option
@change_options
def gc(workspace: str, **options: Any) -> int:
    from dshkeep.operations.scratch.gc import ScratchGc, note_who_is_gone

    status = change(ScratchGc(workspace).plan, **options)
    if not status and not options["dry_run"] and (options["yes"] or sys.stdin.isatty()):
        note_who_is_gone(open_store())
    return status


@click.command(
    short_help=_("Copy a session's new and changed files into the project."),
    help=_("Copy a session's new and changed files into the project. ID may be left out if only one session has any."),
)
@click.argument("id", required=False, shell_complete=session_ids)
@click.argument("paths", metavar="[FILE]...", nargs=-1)
@workspace_option
@click.option("--overwrite", is_flag=True, help=_("Replace the project's files; they go to the trash."))
@change_options
def keep(id: str | None, paths: tuple[str, ...], workspace: str, overwrite: bool, **options: Any) -> int:
    from dshkeep.cli import terminal
    from dshkeep.cli.confirm import is_quiet
    from dshkeep.operations.scratch.isolation import find_workspace
    from dshkeep.operations.scratch.keep import Keep, changed_files, only_session_in
    from dshkeep.present.text.scratch import diff_lines

    store = open_store()
    request = Keep(only_session_in(store, find_workspace(workspace)) if id is None else id, paths, overwrite)
    if not options["as_json"]:
        files = changed_files(store, request.session, request.paths)
        if not is_quiet(yes=options["yes"], dry_run=options["dry_run"]):
            terminal.print_lines(diff_lines(files), paged=options["dry_run"])
        request = request.as_shown(files)
    return change(request.plan, **options)


_SWITCHES = (
    _switch("enable", _("Let each session in the workspace write only in its own folder.")),
    _switch("disable", _("Let sessions write in the workspace again. Their folders stay.")),
)
COMMANDS = (
    click.Group("scratch", [status, *_SWITCHES, gc, keep], help=_("Give each session its own folder to write in.")),
)
