"""How a problem reads in the page, where its terminal words would name a flag, a command, a setting's key or an id."""

from __future__ import annotations

from typing import Literal, NamedTuple

Remedy = Literal["doctor", "trash", "gc", "sessions", "settings", "diagnostics", "stop"]
"""The button beside the words: it opens that tab of the manager or of the settings, or stops the work and deletes."""


class InPage(NamedTuple):
    hint: str | None = None
    """It replaces the terminal's hint, even if it is None."""
    remedy: Remedy | None = None
    message: str | None = None
    """None keeps the terminal's message."""
    is_reachable: bool = True


TERMINAL_ONLY = InPage(is_reachable=False)
"""No control of the page can lead to this problem."""
