"""The one way the engine says that something is wrong. `present.problems` has the words for each code."""

from __future__ import annotations

from typing import NamedTuple


class Problem(Exception):
    """A stable code and its details. Raised to refuse, or kept in a plan or result as a remark.

    The detail `lasting` says that trying again cannot help.
    """

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    def __repr__(self) -> str:
        return f"Problem({self.code!r}, {self.details!r})"

    __str__ = __repr__


class BadUsage(Problem):
    """The request itself makes no sense, whatever the home holds."""


class Mention(NamedTuple):
    """Another session, among a problem's details. The terminal gives its id too; the page gives only its title."""

    id: str
    title: str | None


def cause_of(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return str(error) or type(error).__name__
