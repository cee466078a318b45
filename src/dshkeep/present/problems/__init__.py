"""The words for each problem code: the reason, and where there is one, the next step."""

from __future__ import annotations

import re
from collections import defaultdict
from contextvars import ContextVar
from typing import TypedDict, cast

import msgspec

from dshkeep.errors import Problem
from dshkeep.present import words
from dshkeep.present.language import _
from dshkeep.present.problems import (
    common,
    doctor,
    erase,
    gc,
    host,
    images,
    install,
    inventory,
    scratch,
    search,
    secrets,
    sessions,
    trash,
    turns,
)

_FILES = common, doctor, erase, gc, host, images, install, inventory, scratch, search, secrets, sessions, trash, turns
WORDS: dict[str, tuple[str, str | None]] = {code: said for file in _FILES for code, said in file.WORDS.items()}
has_options: ContextVar[bool] = ContextVar("has_options", default=True)
"""False in the page, which has a control for each option that a hint names in brackets."""
_OPTION = re.compile(r" ?[(（](--|dshkeep )[\w {}-]+[)）]")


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


class Remark(_Details):
    """A refusal or a note in the user's language. It carries all of its problem's details, not only those declared."""

    code: str
    message: str
    hint: str | None


def describe(problem: Problem) -> Remark:
    details = {
        name: message_of(value) if isinstance(value, Problem) else value for name, value in problem.details.items()
    }
    values = defaultdict(str, {name: _listed(value) for name, value in details.items()})
    values["work"] = work_words(problem.details.get("work", []))
    values["session"] = _session_name(values)
    if isinstance(size := details.get("bytes"), int):
        values["size"] = words.size(size)
    message, hint = WORDS[problem.code]
    hint = hint and (_(hint) if has_options.get() else _OPTION.sub("", _(hint)))
    worded = {"message": _(message).format_map(values), "hint": hint and hint.format_map(values)}
    return cast(Remark, {"code": problem.code, **worded, **details})


def message_of(problem: Problem) -> str:
    return describe(problem)["message"]


def work_words(work: object) -> str:
    names = [(_(host.WORK.get(each["kind"], each["kind"])), each.get("label")) for each in msgspec.to_builtins(work)]
    return ", ".join(dict.fromkeys(f"{name} ({label})" if label else name for name, label in names))


def _listed(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def _session_name(values: dict[str, str]) -> str:
    name = _('"{title}" ({id})').format_map(values) if values["title"] else values["id"]
    return _("Subagent {via} of {name}").format(via=values["via"], name=name) if values["via"] else name
