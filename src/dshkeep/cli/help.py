"""Help pages. click's own layout counts characters, so its Chinese lines would be twice as wide as the screen."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Sequence

import click

from dshkeep.cli.guide import EXAMPLES, GUIDE
from dshkeep.cli.shared import FOLDERS
from dshkeep.present.language import _
from dshkeep.present.text.wrap import cells, wrapped

_WIDEST, _WIDEST_TERM = 100, 22
Rows = Sequence[tuple[str, str]]


def path_of(context: click.Context) -> str:
    """Such as `trash restore`. Empty for dshkeep itself."""
    return f"{path_of(context.parent)} {context.command.name}".strip() if context.parent else ""


def _commands(context: click.Context) -> dict[str, Rows]:
    if not isinstance(group := context.command, click.Group):
        return {}
    listed = {name: each.short_help or each.help or "" for name, each in group.commands.items() if not each.hidden}
    if context.parent:
        return {_("Commands"): list(listed.items())}
    tasks = {_(task): [(name, listed.pop(name)) for name in names if name in listed] for task, names in GUIDE.items()}
    tasks[next(reversed(tasks))] += listed.items()
    return dict(tasks)


def _sections(sections: dict[str, Rows], width: int) -> Iterator[str]:
    terms = [cells(term) for rows in sections.values() for term, _text in rows]
    margin = max((each for each in terms if each <= _WIDEST_TERM), default=0) + 4
    for heading, rows in sections.items():
        if rows:
            yield from ("", f"{heading}:")
        for term, text in rows:
            lines = [" " * margin + line for line in wrapped(text.partition("\n")[0], width - margin) if line]
            if lines and cells(term) <= _WIDEST_TERM:
                term += lines.pop(0)[cells(term) + 2 :]
            yield from (f"  {term}", *lines)


def page(context: click.Context) -> Iterator[str]:
    command, width = context.command, min(shutil.get_terminal_size().columns, _WIDEST)
    yield " ".join([_("Usage:"), context.command_path, *command.collect_usage_pieces(context)])
    for paragraph in (command.help or "").split("\n\n"):
        is_laid_out = paragraph.startswith("\b\n")  # click's mark for that.
        yield ""
        yield from (
            f"  {line}" for line in (paragraph.split("\n")[1:] if is_laid_out else wrapped(paragraph, width - 2))
        )
    yield from _sections(_commands(context), width)
    named = (each for each in command.get_params(context) if isinstance(each, click.Option))
    records = {each: record for each in named if (record := each.get_help_record(context))}
    options: dict[str, Rows] = {
        _("Options"): [record for each, record in records.items() if each not in FOLDERS],
        _("Folders, before or after any command"): [record for each, record in records.items() if each in FOLDERS],
    }
    yield from _sections(options, width)
    if examples := EXAMPLES.get(path_of(context)):
        yield from ("", _("Examples") + ":", *(f"  dshkeep {example}" for example in examples))
