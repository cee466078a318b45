"""Plan, show, ask, apply: the course of every command that changes something."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Callable

from dshkeep.cli import terminal
from dshkeep.cli.options import open_store
from dshkeep.engine.apply import Planner, apply, planned
from dshkeep.errors import Problem
from dshkeep.present.documents import ResultDocument, plan_document, result_document
from dshkeep.present.language import _
from dshkeep.present.problems import describe

_YES = {"y", "yes", "是", "是的", "好", "确认", "确定"}


def change(planner: Planner, *, yes: bool, dry_run: bool, as_json: bool) -> int:
    store = open_store()
    plan = planned(store, planner)
    acting = bool(plan.items) and not dry_run
    if acting and store.hosts.is_sandboxed:
        raise Problem("sandboxed")
    asking = acting and not yes and sys.stdin.isatty()
    if asking or not as_json:
        from dshkeep.present.text.changes import plan_lines

        terminal.print_lines(plan_lines(plan_document(store.home, plan), every_path=dry_run), aside=as_json)
    refusal = ask(plan.permanent) if acting and not yes else None
    if refusal or not acting:
        if as_json:
            error = describe(refusal) if refusal else None
            terminal.print_json(ResultDocument(plan_document(store.home, plan), error=error))
        elif refusal:
            terminal.complain(describe(refusal))
        return int(bool(refusal or plan.skipped))
    outcome = apply(store, planner, plan.digest)
    if as_json:
        terminal.print_json(result_document(store.home, outcome))
    else:
        from dshkeep.present.text.changes import result_lines

        terminal.print_lines(result_lines(result_document(store.home, outcome)))
    return int(not outcome.complete)


def act(
    plan: object,
    lines: list[str],
    action: Callable[[], tuple[dict[str, object], str]],
    *,
    yes: bool,
    dry_run: bool,
    as_json: bool,
    permanent: bool = False,
) -> int:
    """The same course for a change that is not made of trash items. `action` returns its result, also in words."""
    if not as_json or (not yes and not dry_run and sys.stdin.isatty()):
        terminal.print_lines(lines, aside=as_json)
    refusal = None if yes or dry_run else ask(permanent)
    result, report = ({}, "") if refusal or dry_run else action()
    if as_json:
        error = describe(refusal) if refusal else None
        terminal.print_json({"plan": plan, "applied": not (refusal or dry_run), **result, "error": error})
    elif refusal:
        terminal.complain(describe(refusal))
    else:
        terminal.print_lines([report])
    return int(bool(refusal or result.get("unreached")))


def ask(permanent: bool) -> Problem | None:
    """None if the user agrees."""
    if not sys.stdin.isatty():
        return Problem("not-confirmed")
    sys.stdout.flush()
    question = _("This cannot be undone. Delete for good? [y/N] ") if permanent else _("Go ahead? [y/N] ")
    print(question, end="", file=sys.stderr, flush=True)
    if not (answer := sys.stdin.readline()):  # Windows calls its null device a terminal.
        return Problem("not-confirmed")
    return None if unicodedata.normalize("NFKC", answer).strip().lower() in _YES else Problem("declined")
