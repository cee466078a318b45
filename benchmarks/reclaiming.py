"""Planning `gc`, and erasing a rare string, against our own search."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from statistics import median

from benchmarks.bench import Bench, require
from benchmarks.results import Result, timing
from benchmarks.search import rare_search_seconds
from rig import logs

_SECRET = "k3y-0123456789abcdefghijklmnop"


def _against_search(name: str, seconds: Sequence[float], search: Sequence[float], times: float) -> Result:
    ratio = median(seconds) / median(search)
    return Result(name, f"{timing(name, seconds).figure}, {ratio:.2f}x search", f"<= {times:g}x", ratio <= times)


def measure(bench: Bench) -> Iterator[Result]:
    with bench.copy() as copy:
        search = rare_search_seconds(copy)
        # With an old attachment in the home, every log has to be read.
        (unused := copy.site.home / "attachments/v1/objects/ab" / ("ab" * 32)).parent.mkdir(parents=True, exist_ok=True)
        unused.write_bytes(b"unused")
        os.utime(unused, (0, 0))
        runs = [copy.run("gc", "--dry-run", "--json") for _ in range(bench.runs)]
        require(unused.name.encode() in runs[0].output, "gc missed the unused attachment")
        yield _against_search("gc, planning", [run.seconds for run in runs], search, 2)
        log, seconds = next(copy.site.home.glob("sessions/*/*/session.v4.jsonl.zstd")), []
        for _ in range(bench.runs):
            logs.write(log, [each.replace(b'"text":"', f'"text":"{_SECRET} '.encode(), 1) for each in logs.frames(log)])
            run = copy.run("erase", "--yes", "--json", typed=_SECRET)
            require(run.json()["erased"] > 0, "erase found nothing")
            seconds.append(run.seconds)
        yield _against_search("erase, one rare string", seconds, search, 4)
