"""A measured figure, and how it stands against its target."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple


class Result(NamedTuple):
    name: str
    figure: str
    target: str = ""
    met: bool = True

    def line(self) -> str:
        verdict = "" if not self.target else "ok" if self.met else "MISS"
        return f"{self.name:<37} {self.figure:<40}{self.target:<15}{verdict}".rstrip()


def timing(name: str, seconds: Sequence[float]) -> Result:
    return Result(name, f"{median(seconds) * 1000:,.0f} ms ({min(seconds) * 1000:,.0f} to {max(seconds) * 1000:,.0f})")


def within(name: str, seconds: Sequence[float], limit: float) -> Result:
    return Result(name, timing(name, seconds).figure, f"< {limit * 1000:,.0f} ms", median(seconds) < limit)


def faster(name: str, seconds: Sequence[float], baseline: Sequence[float], times: float) -> Result:
    ratio = median(baseline) / median(seconds)
    return Result(name, f"{timing(name, seconds).figure}, {ratio:.2f}x DSH", f">= {times:g}x", ratio >= times)


def against_search(name: str, seconds: Sequence[float], search: Sequence[float], times: float) -> Result:
    ratio = median(seconds) / median(search)
    return Result(name, f"{timing(name, seconds).figure}, {ratio:.2f}x search", f"<= {times:g}x", ratio <= times)


def memory(name: str, megabytes: float, limit: float) -> Result:
    return Result(name, f"{megabytes:.0f} MB", f"< {limit:g} MB", megabytes < limit)
