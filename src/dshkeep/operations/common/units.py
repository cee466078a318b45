"""Ages and sizes as people type them. What could mean two things is refused."""

from __future__ import annotations

import re
import time
import unicodedata
from collections.abc import Iterable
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
_RANGE = re.compile(r"#?(\d{1,6})(?:(?:[-–~]|\.\.)(\d{1,6}))?")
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


def parse_numbers(words: Iterable[str]) -> tuple[int, ...]:
    """`3`, `2-5` and `1,4`, in order and without repeats."""
    numbers: set[int] = set()
    for text in filter(None, re.split(r"[\s,、]+", _plain(" ".join(words)))):
        found = _RANGE.fullmatch(text)
        if not found or not (span := range(int(found[1]), int(found[2] or found[1]) + 1)):
            raise BadUsage("bad-numbers", text=text)
        numbers.update(span)
    if not numbers:
        raise BadUsage("bad-numbers", text="")
    return tuple(sorted(numbers))
