"""The kinds of DSH that the rig can stand in for."""

from __future__ import annotations

from enum import StrEnum


class Shape(StrEnum):
    INSTALLED = "0.2.1"
    """The release that can be installed, as it is."""
    NEWER = "0.2.2"
    """The same program, which `newer/shim.cjs` makes behave as 0.2.2 does where dshkeep touches it."""
    DESKTOP = "desktop"
    """`NEWER`, with its web host started as the desktop app starts it."""

    @property
    def is_newer(self) -> bool:
        return self is not Shape.INSTALLED
