"""Completing ids and operations in the shell. It only reads, and says nothing if it cannot."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click
from click.shell_completion import BashComplete, CompletionItem, add_completion_class

from dshkeep.cli.shared import roots
from dshkeep.errors import Problem

if TYPE_CHECKING:
    from dshkeep.engine.store import Store

Titled = Iterable[tuple[str, str | None]]
Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def _completer(known: Callable[[Store, str], Titled]) -> Completer:
    def complete(context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
        from dshkeep.engine.roots import open_home
        from dshkeep.engine.store import Store
        from dshkeep.present.text.style import safe

        try:
            found = known(Store(open_home(*roots(context))), typed)
            titles = {id if id.startswith(typed) else id.removeprefix("session-"): title for id, title in found}
        except (Problem, OSError):
            return []
        matching = (id for id in titles if id.startswith(typed) and id.isprintable())
        return [CompletionItem(id, help=safe(titles[id] or "")) for id in matching]

    return complete


def _sessions(store: Store, _typed: str) -> Titled:
    return sorted(((each.id, each.label or each.title) for each in store.catalog.sessions), key=lambda each: each[0])


def _trashed(store: Store, typed: str) -> Titled:
    """Operations and items would bury the sessions, so they wait for their first letter."""
    items = [(item, item.subject.label or item.subject.title) for item in store.trashed()]
    yield from ((item.subject.id, title) for item, title in items)
    if typed:
        yield from {item.operation: title for item, title in reversed(items)}.items()
    if "." in typed:
        yield from ((item.key, title) for item, title in items)


def _operations(*states: str) -> Callable[[Store, str], Titled]:
    def known(store: Store, _typed: str) -> Titled:
        from dshkeep.operations.trash.undo import history

        entries = (entry for entry in history(store) if entry.state in states)
        return [(entry.id, f"{entry.verb} {entry.title or ''}".strip()) for entry in entries]

    return known


session_ids = _completer(_sessions)
trashed_ids = _completer(_trashed)
undoable_operations = _completer(_operations("undoable"))
unfinished_operations = _completer(_operations("unfinished"))


@add_completion_class
class _BashWithTitles(BashComplete):
    """zsh and fish show a title beside each word. bash cannot, so it is made part of the word, but only in a list."""

    source_template = """\
%(complete_func)s() {
    local line
    COMPREPLY=()
    while IFS= read -r line; do
        COMPREPLY+=("${line#*,}")
    done < <(env COMP_WORDS="${COMP_WORDS[*]}" COMP_CWORD="$COMP_CWORD" COMP_TYPE="$COMP_TYPE" \\
        COLUMNS="$COLUMNS" %(complete_var)s=bash_complete "$1" | grep .)
}
complete -o nosort -o default -F %(complete_func)s %(prog_name)s
"""

    def complete(self) -> str:
        from dshkeep.present.text.wrap import wrapped

        items = self.get_completions(*self.get_completion_args())
        # With these three, bash lists several words, and puts no more on the command line than their common start.
        if len(items) < 2 or os.environ.get("COMP_TYPE") not in {str(ord(kind)) for kind in "?!@"}:
            return "\n".join(map(self.format_completion, items))
        widest, screen = max(len(item.value) for item in items), shutil.get_terminal_size().columns
        lines = (f"{item.value:{widest}}  {item.help or ''}".rstrip() for item in items)
        return "\n".join(f"plain,{wrapped(line, screen - 1)[0]}" for line in lines)
