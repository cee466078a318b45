"""Writing to a terminal or a pipe. Users' text passes through `safe`, so it can never act as a terminal code."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Mapping

from dshkeep import jsonio
from dshkeep.errors import Problem
from dshkeep.present.language import _

# Control characters, line and paragraph separators, overrides of text direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# JSON leaves these raw, and some terminals obey them.
_UNSAFE_IN_JSON = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]")
_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def safe(text: str) -> str:
    return text if text.isprintable() else _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def styled(text: str, style: str) -> str:
    """`print_lines` takes the style off again where it is not wanted."""
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if text else text


def print_lines(lines: Iterable[str], *, aside: bool = False) -> None:
    """`aside` is standard error."""
    import os

    import click

    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if text := "\n".join(lines):
        click.echo(text, err=aside, color=False if plain else None)


def print_json(document: object) -> None:
    encoded = jsonio.encode(document)
    if b"\xc2" in encoded or b"\xe2" in encoded:
        encoded = _UNSAFE_IN_JSON.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), encoded)
    sys.stdout.flush()
    sys.stdout.buffer.writelines((encoded, b"\n"))
    sys.stdout.buffer.flush()


def remark_lines(remark: Mapping[str, object], level: str | None = None) -> list[str]:
    labels = {
        "error": styled(_("error: "), "red"),
        "note": styled(_("note: "), "cyan"),
        "skipped": styled(_("skipped: "), "yellow"),
        "kept": styled(_("kept: "), "cyan"),
        "unreached": styled(_("not done: "), "red"),
    }
    lines = [labels.get(level or "", "") + safe(str(remark["message"]))]
    return [*lines, styled(_("hint: ") + safe(str(remark["hint"])), "dim")] if remark["hint"] else lines


def complain(remark: Mapping[str, object], level: str | None = None) -> None:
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
