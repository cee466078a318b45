"""Writing to a terminal or a pipe."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import TextIO, TypeVar

import click

from dshkeep import jsonio
from dshkeep.cli.progress import progress_line
from dshkeep.errors import Problem
from dshkeep.present.language import _
from dshkeep.present.text.style import remark_lines

Document = TypeVar("Document")
# JSON leaves these controls raw, and some terminals obey them.
_UNSAFE_IN_JSON = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]")
_notes: set[object] = set()
"""The messages that this command has printed as notes."""


def is_plain() -> bool:
    return bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"


def fitted(lines: Iterable[str], stream: TextIO) -> list[str]:
    """Wrapped for a terminal, and as they are for a pipe."""
    if not stream.isatty():
        return list(lines)
    from dshkeep.present.text import wrap

    width = shutil.get_terminal_size().columns
    return [piece for line in lines for piece in wrap.fitted(line, width)]


def _write(lines: Iterable[str], aside: bool = False) -> None:
    progress_line.clear()
    if text := "\n".join(lines):
        click.echo(text, err=aside, color=False if is_plain() else None)


def page(pieces: Iterable[str]) -> None:
    """Hands text to the user's pager as it comes, and waits until that is closed."""
    os.environ.setdefault("LESS", "FRX")  # Leave at once if it fits on the screen, show styles, and leave it there.
    with progress_line.hidden():
        click.echo_via_pager(pieces, color=False if is_plain() else None)


def print_batches(batches: Iterable[Iterable[str]]) -> None:
    """Each as soon as it is there. Once a terminal's screen is full, the pager takes over, from the first line."""
    can_page = sys.stdout.isatty() and sys.stdin.isatty() and os.environ.get("TERM") != "dumb"
    room = shutil.get_terminal_size().lines if can_page else None
    coming, shown = (fitted(batch, sys.stdout) for batch in batches), []
    for lines in coming:
        if room:
            shown += lines
            if len(shown) >= room:
                page(chain(["\n".join(shown)], ("\n" + "\n".join(more) for more in coming if more)))
                return
        _write(lines)


def print_lines(lines: Iterable[str], *, aside: bool = False, paged: bool = True) -> None:
    """`aside` is standard error. What a question or a change follows must not be `paged`."""
    if paged and not aside:
        print_batches([lines])
    else:
        _write(fitted(lines, sys.stderr if aside else sys.stdout), aside)


def safe_json(document: object) -> bytes:
    encoded = jsonio.encode(document)
    if b"\xc2" in encoded or b"\xe2" in encoded:
        encoded = _UNSAFE_IN_JSON.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), encoded)
    return encoded


def print_json(document: object) -> None:
    progress_line.clear()
    sys.stdout.flush()
    sys.stdout.buffer.writelines((safe_json(document), b"\n"))
    sys.stdout.buffer.flush()


def show(document: Document, as_json: bool, as_lines: Callable[[Document], Iterable[str]]) -> None:
    if as_json:
        print_json(document)
    else:
        print_lines(as_lines(document))


def complain(remark: Mapping[str, object], level: str | None = None) -> None:
    if level == "note":
        _notes.add(remark["message"])
    elif remark["message"] in _notes:
        remark = {"message": _("Stopped, for the reason in the note above."), "hint": None}
    print_lines(remark_lines(remark, level), aside=True)


def teller() -> Callable[[Problem], None]:
    """Prints each of the engine's remarks, once."""
    told = set()

    def tell(problem: Problem) -> None:
        from dshkeep.present.problems import describe

        if repr(problem) not in told:
            told.add(repr(problem))
            complain(describe(problem), "note")

    return tell
