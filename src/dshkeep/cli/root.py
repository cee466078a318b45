"""The `dshkeep` command. It gives every command the shared options, its help page and its other names."""

from __future__ import annotations

import click

from dshkeep.cli import (
    backup,
    doctor,
    erase,
    export,
    gc,
    host,
    images,
    importing,
    install,
    read,
    scratch,
    search,
    secrets,
    sessions,
    trash,
    turns,
    uploads,
)
from dshkeep.cli.guesses import SYNONYMS, suggestions
from dshkeep.cli.shared import EARLY_JSON, FOLDERS
from dshkeep.present.language import _, sentences


class _Context(click.Context):
    def get_help(self) -> str:
        from dshkeep.cli.help import page

        return "\n".join(page(self))


class _Group(click.Group):
    context_class = _Context

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        if isinstance(cmd, click.Group):
            members, cmd = cmd.commands.values(), _Group(cmd.name, help=cmd.help, params=[EARLY_JSON])
            for member in members:
                cmd.add_command(member)
        cmd.context_class = _Context
        cmd.params += () if cmd.hidden else FOLDERS
        super().add_command(cmd, name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        group, word = (self.name or "") if ctx.parent else "", args[0].lower()
        synonym = None if word in self.commands else SYNONYMS.get(group, {}).get(word)
        meant = synonym.split() if synonym else [word]
        if meant[0] in self.commands:
            return super().resolve_command(ctx, [*meant, *args[1:]])
        if ctx.resilient_parsing:  # Completing a word.
            return None, None, args[1:]
        unknown = _("No such command {name!r}.").format(name=args[0])
        if lines := suggestions(group, word, [name for name, each in self.commands.items() if not each.hidden]):
            either = _(" or ").join(f"`{line}`" for line in lines)
            unknown = sentences(unknown, _("Did you mean {commands}?").format(commands=either))
        raise click.UsageError(unknown, ctx)


@click.group(
    cls=_Group,
    params=[*FOLDERS, EARLY_JSON],
    help=_("Look at, delete and restore DeepSeek Harness sessions. Every change is shown first."),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="dshkeep", message="%(prog)s %(version)s")
def dshkeep() -> None:
    pass


@dshkeep.command("help", help=_("Show a command's options and examples."))
@click.argument("words", metavar="[COMMAND]...", nargs=-1)
@click.pass_context
def help_command(context: click.Context, /, words: tuple[str, ...]) -> None:
    from dshkeep.cli import terminal
    from dshkeep.present.text.wrap import Verbatim

    context, rest = context.find_root(), list(words)
    while rest and isinstance(context.command, click.Group):
        name, command, rest = context.command.resolve_command(context, rest)
        assert command
        context = _Context(command, context, name)
    terminal.print_lines([Verbatim(context.get_help())])


for module in (
    backup,
    doctor,
    erase,
    export,
    gc,
    host,
    images,
    importing,
    install,
    read,
    scratch,
    search,
    secrets,
    sessions,
    trash,
    turns,
    uploads,
):
    for command in module.COMMANDS:
        dshkeep.add_command(command)
