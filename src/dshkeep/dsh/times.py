"""DSH's times, which are milliseconds since the epoch."""

from __future__ import annotations

from datetime import UTC, datetime

_EPOCH = datetime.fromtimestamp(0, UTC)


def moment(milliseconds: int) -> datetime:
    try:
        return datetime.fromtimestamp(milliseconds / 1000, UTC)
    except (OverflowError, ValueError, OSError):
        return _EPOCH
