"""The entry point. Commands import the engine only when they run, so that `--help` is instant."""

from __future__ import annotations

import gc
import gettext
import io
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from dshkeep.errors import BadUsage, Problem, cause_of
from dshkeep.present.language import DOMAIN, LOCALES, language, system_language

if TYPE_CHECKING:
    import click

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def run() -> NoReturn:
    gc.disable()  # A short process that makes many objects and next to no cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows, a pipe would get the ANSI code page, which turns most titles into question marks.
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="replace")
    language.set(system_language())
    # click words its own messages through gettext's global domain.
    os.environ["LANGUAGE"] = language.get()
    gettext.bindtextdomain(DOMAIN, LOCALES)
    gettext.textdomain(DOMAIN)
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = _PIPE_CLOSED
    except SystemExit:
        # click exits by itself only after completing a word, or on a closed pipe.
        if "_DSHKEEP_COMPLETE" in os.environ:
            raise
        status = _PIPE_CLOSED
    sys.stderr.flush()
    os._exit(status)  # Freeing ten thousand sessions one by one would only take time.


def main(arguments: Sequence[str]) -> int:
    import click

    from dshkeep.cli.guesses import redirected
    from dshkeep.cli.root import dshkeep

    as_json = "--json" in arguments
    try:
        # Left on, click would expand `*` and `%VAR%` in ids and titles on Windows.
        return int(dshkeep.main(list(arguments), "dshkeep", standalone_mode=False, windows_expand_args=False) or 0)
    except click.ClickException as error:
        if as_json:
            return _fail(BadUsage("usage", cause=redirected(error).format_message()), as_json)
        _show_usage_error(redirected(error))
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        _fail(Problem("interrupted"), as_json)
        return _INTERRUPTED
    except Problem as problem:
        return _fail(problem, as_json)
    except BrokenPipeError:
        raise
    except (OSError, MemoryError, RecursionError) as error:
        return _fail(Problem("system-error", cause=cause_of(error)), as_json)


def _show_usage_error(error: click.ClickException) -> None:
    from dshkeep.cli import terminal
    from dshkeep.present.text.style import safe

    error.show(said := io.StringIO())
    terminal.print_lines(map(safe, said.getvalue().splitlines()), aside=True)


def _fail(problem: Problem, as_json: bool) -> int:
    from dshkeep.cli import terminal
    from dshkeep.present.problems import describe

    if as_json:
        terminal.print_json({"error": describe(problem)})
    else:
        terminal.complain(describe(problem), "error")
    return 2 if isinstance(problem, BadUsage) else 1
