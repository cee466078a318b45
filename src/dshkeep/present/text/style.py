"""Colour, and `safe`, through which users' text passes so that it can never act as a terminal code."""

from __future__ import annotations

import re
from collections.abc import Mapping

from dshkeep.present.language import _

# Control characters, line and paragraph separators, overrides of text direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE_IN_LINES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ASCII_CONTROLS = bytes([*range(0x09), *range(0x0B, 0x20), 0x7F])
_COLOURS = re.compile(r"\x1b\[[\d;:]*[mK]")
_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def safe(text: str) -> str:
    return text if text.isprintable() else _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def safe_lines(text: str) -> str:
    """As `safe`, but line breaks and tabs stay."""
    if text.isascii() and len(text.encode().translate(None, _ASCII_CONTROLS)) == len(text):
        return text
    return _UNSAFE_IN_LINES.sub(lambda found: "\n" if found[0].isspace() else "\ufffd", text.replace("\r\n", "\n"))


def uncoloured(text: str) -> str:
    """Without the colour codes of a command's output, which `safe` would leave as litter."""
    return _COLOURS.sub("", text)


def styled(text: str, style: str) -> str:
    """Whoever prints it takes the style off again where it is not wanted."""
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if text else text


def remark_lines(remark: Mapping[str, object], level: str | None = None) -> list[str]:
    labels = {
        "error": styled(_("error: "), "red"),
        "note": styled(_("note: "), "cyan"),
        "warning": styled(_("warning: "), "yellow"),
        "skipped": styled(_("skipped: "), "yellow"),
        "kept": styled(_("kept: "), "cyan"),
        "unreached": styled(_("not done: "), "red"),
    }
    lines = [labels.get(level or "", "") + safe(str(remark["message"]))]
    return [*lines, styled(_("hint: ") + safe(str(remark["hint"])), "dim")] if remark["hint"] else lines
