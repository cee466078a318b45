"""Plan, show, ask, apply: the course of every command that changes something."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Callable, Iterable

from msgspec import Struct, structs

from dshkeep.cli import terminal
from dshkeep.cli.shared import given
from dshkeep.errors import Problem
from dshkeep.present.change import Change, Done, Shown
from dshkeep.present.language import _
from dshkeep.present.problems import describe

_YES = {"y", "yes", "是", "是的", "好", "确认", "确定"}


def confirm(
    change: Change[Shown, Done],
    plan_lines: Callable[[Shown], Iterable[str]],
    result_lines: Callable[[Done, Shown], Iterable[str]],
    totals: Callable[[Shown], str] | None = None,
    *,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> int:
    """The question repeats `totals`, since the top of the plan may have left the screen."""
    shown = change.plan()
    acting = not dry_run and not change.is_empty
    if acting and not change.works_in_sandbox and change.store.hosts.is_sandboxed:
        raise Problem("sandboxed")
    asking = acting and not yes and change.needs_consent
    quiet = is_quiet(yes=not asking, dry_run=dry_run)
    if not (as_json or quiet) or (asking and sys.stdin.isatty()):
        terminal.print_lines(plan_lines(shown), aside=as_json, paged=dry_run)
    refusal = _ask(totals(shown) if totals else "", change.permanent) if asking else None
    if refusal or not acting:
        error = describe(refusal) if refusal else None
        if as_json:
            terminal.print_json({"plan": shown, "applied": False, **change.unapplied(shown), "error": error})
        elif error:
            terminal.complain(error)
        elif quiet and change.skips:
            terminal.print_lines(plan_lines(shown), aside=True)
        return int(bool(refusal or change.skips))
    result = change.apply(change.digest)
    fields = structs.asdict(result) if isinstance(result, Struct) else {}
    failed = bool(change.skips or fields.get("unreached"))
    if as_json:
        terminal.print_json({"plan": shown, "applied": True, **fields, "error": None})
    elif not quiet:
        terminal.print_lines(result_lines(result, shown), paged=False)
    elif failed:
        terminal.print_lines([*plan_lines(shown), *result_lines(result, shown)], aside=True)
    return int(failed)


def is_quiet(*, yes: bool, dry_run: bool) -> bool:
    """--quiet never hides a plan that was asked for, or that the user is asked about."""
    return bool(given("--quiet")) and not dry_run and (yes or not sys.stdin.isatty())


def _ask(totals: str, permanent: bool) -> Problem | None:
    """None if the user agrees."""
    if not sys.stdin.isatty():
        return Problem("not-confirmed")
    sys.stdout.flush()
    question = _("This cannot be undone. Delete for good? [y/N] ") if permanent else _("Go ahead? [y/N] ")
    lines = terminal.fitted([totals], sys.stderr) if totals else []
    print("", *lines, question, sep="\n", end="", file=sys.stderr, flush=True)
    if not (answer := sys.stdin.readline()):  # No input at all: on Windows, the null device passes for a terminal.
        return Problem("not-confirmed")
    return None if unicodedata.normalize("NFKC", answer).strip().lower() in _YES else Problem("declined")
