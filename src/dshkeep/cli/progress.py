"""A line on the terminal that shows how far slow work has come, and leaves no trace."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE_SECONDS, _INTERVAL_SECONDS = 0.5, 0.1
_BAR = 20


class ProgressLine:
    def __init__(self) -> None:
        self._wanted = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._due: float | None = None
        self._drawn = 0

    def __call__(self, done: int, total: int) -> None:
        if done >= total:
            self.clear()
        elif self._due is None:
            self._due = time.monotonic() + _PATIENCE_SECONDS
        elif self._wanted and time.monotonic() >= self._due:
            line = f"[{'#' * (_BAR * done // total):<{_BAR}}] {done:,}/{total:,}"
            self._write(line)
            self._due, self._drawn = time.monotonic() + _INTERVAL_SECONDS, len(line)

    def clear(self) -> None:
        if self._drawn:
            self._write("")
        self._due, self._drawn = None, 0

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """While another program has the screen."""
        self.clear()
        wanted, self._wanted = self._wanted, False
        try:
            yield
        finally:
            self._wanted = wanted

    def _write(self, line: str) -> None:
        sys.stderr.write(f"{line:<{self._drawn}}\r")
        sys.stderr.flush()


progress_line = ProgressLine()
