"""Ages and sizes as people type them. What could mean two things is refused."""

from __future__ import annotations

import re
import time
import unicodedata
from collections.abc import Callable, Iterable
from datetime import datetime

from dshkeep.errors import BadUsage

_DAY = 86_400
_SECONDS = {
    word: seconds
    for words, seconds in (
        ("s sec secs second seconds 秒", 1),
        ("min mins minute minutes 分 分钟", 60),
        ("h hr hrs hour hours 时 小时 个小时", 3600),
        ("d day days 天 日", _DAY),
        ("w wk wks week weeks 周 星期 个星期", 7 * _DAY),
        ("mo mos mon month months 月 个月", 30 * _DAY),
        ("y yr yrs year years 年", 365 * _DAY),
    )
    for word in words.split()
}
_BYTES = dict.fromkeys(("", "b", "byte", "bytes", "字节"), 1) | {
    prefix + suffix: base**power
    for power, prefix in enumerate("kmgt", 1)
    for suffix, base in (("", 1024), ("ib", 1024), ("b", 1000))
}
_QUANTITY = re.compile(r"(\d{1,15}(?:\.\d+)?|\.\d+)\s*([^\d\s.,]*)")
_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)\s*日?(.*)")
_RANGE = re.compile(r"#?(\d{1,6}|last)(?:([-–~]|\.\.)(\d{1,6}|last)?)?")
_MOST_NUMBERS = 1_000_000
_YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower()


def parse_cutoff(text: str) -> int:
    """The moment, in milliseconds, that an age (`30d`) or a date (`2026-01-31`) points back to."""
    plain = _plain(text)
    if date := _YEAR_FIRST.fullmatch(plain):
        try:
            moment = datetime.fromisoformat(f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}{date[4].upper()}")
            return int(moment.timestamp() * 1000)
        except (ValueError, OverflowError, OSError):
            raise BadUsage("bad-age", text=text) from None
    if _YEAR_LAST.fullmatch(plain):
        raise BadUsage("ambiguous-date", text=text)
    quantity = _QUANTITY.fullmatch(plain.removesuffix("ago").removesuffix("前").strip())
    if quantity and quantity[2] == "m":
        raise BadUsage("ambiguous-age", text=text, number=quantity[1])
    if not quantity or quantity[2] not in _SECONDS:
        raise BadUsage("bad-age", text=text)
    return int((time.time() - float(quantity[1]) * _SECONDS[quantity[2]]) * 1000)


def parse_size(text: str) -> int:
    quantity = _QUANTITY.fullmatch(_plain(text))
    if not quantity or quantity[2] not in _BYTES:
        raise BadUsage("bad-size", text=text)
    return int(float(quantity[1]) * _BYTES[quantity[2]])


def parse_numbers(words: Iterable[str], last: Callable[[], int]) -> tuple[int, ...]:
    """`3`, `2-5`, `5-`, `last` and `1,4`, in order and without repeats. `last` is called only if it is needed."""
    numbers: set[int] = set()
    for text in filter(None, re.split(r"[\s,、]+", _plain(" ".join(words)))):
        if not (found := _RANGE.fullmatch(text)):
            raise BadUsage("bad-numbers", text=text)
        ends = found[1], (found[3] or "last") if found[2] else found[1]
        first, final = (last() if end == "last" else int(end) for end in ends)
        if first > final and ends[1] != "last":
            raise BadUsage("bad-numbers", text=text)
        # A start past the end stays, so that the command can say that there is no such number.
        numbers.update(range(first, max(first, min(final, first + _MOST_NUMBERS)) + 1))
    if not numbers:
        raise BadUsage("bad-numbers", text="")
    return tuple(sorted(numbers))
