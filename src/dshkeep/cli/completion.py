"""Completing session ids in the shell. It only reads, and says nothing if it cannot."""

from __future__ import annotations

import click
from click.shell_completion import CompletionItem

from dshkeep.errors import Problem


def _ids(context: click.Context, typed: str, *, trashed: bool) -> list[CompletionItem]:
    from dshkeep.engine.roots import open_home
    from dshkeep.engine.store import Store
    from dshkeep.present.text.style import safe

    roots = context.find_root().params
    try:
        store = Store(open_home(roots["home"], roots["sessions_root"], roots["storages_root"]))
        known = [item.subject for item in store.trashed()] if trashed else store.catalog.sessions
    except (Problem, OSError):
        return []
    titles = {each.id if each.id.startswith(typed) else each.id.removeprefix("session-"): each.title for each in known}
    matching = sorted(id for id in titles if id.startswith(typed) and id.isprintable())
    return [CompletionItem(id, help=safe(titles[id] or "")) for id in matching]


def session_ids(context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return _ids(context, typed, trashed=False)


def trashed_ids(context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return _ids(context, typed, trashed=True)
