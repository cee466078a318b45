"""The words for each problem code: the reason, and where there is one, the next step.

Each feature's file has `WORDS`, for the terminal, and `PAGE`, for the codes that read differently in the page. There,
`{session}`, `{id}`, `{operation}` and each `Mention` are filled in with words, never with an id.
"""

from __future__ import annotations

from collections import defaultdict
from contextvars import ContextVar
from typing import TypedDict, cast

import msgspec

from dshkeep.errors import Mention, Problem
from dshkeep.present import words
from dshkeep.present.language import _
from dshkeep.present.problems import (
    backup,
    common,
    doctor,
    erase,
    export,
    gc,
    host,
    images,
    importing,
    install,
    inventory,
    read,
    scratch,
    search,
    secrets,
    sessions,
    sources,
    transfers,
    trash,
    turns,
    uploads,
)
from dshkeep.present.problems.in_page import InPage, Remedy

_FILES = (
    common,
    backup,
    doctor,
    erase,
    export,
    gc,
    host,
    images,
    importing,
    install,
    inventory,
    read,
    scratch,
    search,
    secrets,
    sessions,
    sources,
    transfers,
    trash,
    turns,
    uploads,
)
WORDS: dict[str, tuple[str, str | None]] = {code: said for file in _FILES for code, said in file.WORDS.items()}
PAGE: dict[str, InPage] = {code: said for file in _FILES for code, said in file.PAGE.items()}
for_page: ContextVar[bool] = ContextVar("for_page", default=False)
"""False in the terminal, and for slash commands, which are typed with flags and ids too."""


class _Details(TypedDict, total=False):
    id: str
    title: str | None
    path: str
    paths: list[str]
    lasting: bool
    """Trying again cannot help."""
    by_name: bool
    """The doctor mends it only if the user names the session."""
    waivable: bool
    """What is missing may have been removed on purpose, and the user may say so."""
    suggestion: str | None
    """For a workspace that an import does not find: a folder here that it may be."""
    count: int
    remedy: Remedy
    """Only in the page."""


class Remark(_Details):
    """A refusal or a note in the user's language. It carries all of its problem's details, not only those declared."""

    code: str
    message: str
    hint: str | None


def describe(problem: Problem) -> Remark:
    details = {name: _plain(value) for name, value in problem.details.items()}
    values = defaultdict(str, {name: _listed(value) for name, value in details.items()})
    values["work"] = work_words(problem.details.get("work", []))
    values["session"] = _session_name(details)
    values["name"] = values["name"] or _("An image or upload")  # The only things that may have none.
    if isinstance(size := details.get("bytes"), int):
        values["size"] = words.size(size)
    message, hint = WORDS[problem.code]
    if for_page.get():
        values.update(id=values["session"], operation=_("an earlier change"))
        if own := PAGE.get(problem.code):
            message, hint = own.message or message, own.hint
            details |= {"remedy": own.remedy} if own.remedy else {}
    worded = {"message": _filled(message, values), "hint": hint and _filled(hint, values)}
    return cast(Remark, {"code": problem.code, **worded, **details})


def message_of(problem: Problem) -> str:
    return describe(problem)["message"]


def work_words(work: object) -> str:
    names = [(_(host.WORK.get(each["kind"], each["kind"])), each.get("label")) for each in msgspec.to_builtins(work)]
    return ", ".join(dict.fromkeys(f"{name} ({label})" if label else name for name, label in names))


def _filled(template: str, values: dict[str, str]) -> str:
    text = _(template).format_map(values)
    starts_with_words = for_page.get() and template.startswith(("{session}", "{id}", "{operation}"))
    return text[:1].upper() + text[1:] if starts_with_words else text


def _plain(value: object) -> object:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, Mention):
        return _name(value)
    return message_of(value) if isinstance(value, Problem) else value


def _listed(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def _name(session: Mention) -> str:
    if for_page.get():
        return _('"{title}"').format(title=session.title) if session.title else _("an untitled session")
    return _('"{title}" ({id})').format(title=session.title, id=session.id) if session.title else session.id


def _session_name(details: dict[str, object]) -> str:
    name = _name(Mention(_listed(details.get("id")), _listed(details.get("title"))))
    if for_page.get() and "title" not in details:
        name = _("the session")
    if not (via := details.get("via")):
        return name
    named = _("a subagent of {name}") if for_page.get() else _("Subagent {via} of {name}")
    return named.format(via=via, name=name)
