"""Planning `gc`, and erasing a rare string, against our own search; how `gc` and a purge grow."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import sha256

from benchmarks.bench import Bench, Run, require
from benchmarks.results import Result, against_search
from benchmarks.search import rare_search_seconds
from dshkeep.dsh import resizing
from dshkeep.dsh.home import Home
from dshkeep.engine.apply import apply
from dshkeep.engine.store import Store
from dshkeep.operations.turns.rm import RemoveTurns
from rig import logs, longlog, swatches
from rig.site import Site, throwaway

_PIXEL_BUDGET = 160 * 100
"""DSH shrinks each image to a fixed number of pixels. This one is small, so that decoding does not hide the rest."""
_SECRET = "k3y-0123456789abcdefghijklmnop"


def _processor_seconds(bench: Bench, *arguments: str) -> tuple[float, Run]:
    before, run, after = os.times(), bench.run(*arguments), os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, run


def with_images(site: Site, count: int) -> list[str]:
    """Unused screenshots of many sizes, each with a resized copy. One copy in ten has a name that we cannot derive."""
    longlog.make(site)  # Images with no session at all would look like a folder of logs that is out of sight.
    for number in range(count):
        width, height = 200 + number % 97, 120 + number % 61
        scale = (_PIXEL_BUDGET / (width * height)) ** 0.5
        image, small = swatches.png(number, width, height), (int(width * scale), round(height * scale))
        digest = sha256(image).hexdigest()
        name = resizing.usual_name(f"sha256:{digest}", small) if number % 10 else digest[::-1]
        for path, content in (
            (site.home / "attachments/v1/objects" / digest[:2] / digest, image),
            (site.home / "cache/attachments/request-images" / name[:2] / name, swatches.png(number, *small)),
        ):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return ["gc", "--dry-run"]


def with_deletions(site: Site, count: int) -> list[str]:
    """A session of the real DSH that has lost `count` turns, one at a time."""
    longlog.make(site, turns=count, file_size=300)
    home = Home(site.home, site.home / "sessions", site.home / "storages", site.temp)
    for turn in range(1, count + 1):
        planner = RemoveTurns(longlog.SESSION, (turn + 1,)).plan
        apply(store := Store(home), planner, planner(store).digest)
    # Half of them, since each that goes is weighed against those that stay.
    return ["trash", "purge", "--yes", *(f"op-{number}" for number in range(1, count, 2))]


def _growth(bench: Bench, name: str, furnish: Callable[[Site, int], list[str]], few: int) -> Result:
    """Processor time for ten times as much. `furnish` returns the command to measure."""
    seconds = []
    for count in (few, 10 * few):
        with throwaway() as site:
            spent, run = _processor_seconds(replace(bench, site=site), *furnish(site, count), "--json")
            require(len(run.json()["plan"]["items"]) >= count // 2, f"{name}: the plan is short")
            seconds.append(spent)
    ratio = seconds[1] / seconds[0]
    figure = f"{seconds[0]:.2f} s to {seconds[1]:.2f} s of processor time, {ratio:.1f}x"
    return Result(f"{name}, {few:,} to {10 * few:,}", figure, "<= 10x", ratio <= 10)


def growth(bench: Bench) -> Iterator[Result]:
    yield _growth(bench, "gc, images", with_images, 200)
    yield _growth(bench, "purge, turn deletions", with_deletions, 40)


def measure(bench: Bench) -> Iterator[Result]:
    yield from growth(bench)
    with bench.copy() as copy:
        search = rare_search_seconds(copy)
        # With an old attachment in the home, every log has to be read.
        (unused := copy.site.home / "attachments/v1/objects/ab" / ("ab" * 32)).parent.mkdir(parents=True, exist_ok=True)
        unused.write_bytes(b"unused")
        os.utime(unused, (0, 0))
        runs = [copy.run("gc", "--dry-run", "--json") for _ in range(bench.runs)]
        require(unused.name.encode() in runs[0].output, "gc missed the unused attachment")
        yield against_search("gc, planning", [run.seconds for run in runs], search, 2)
        log, seconds = next(copy.site.home.glob("sessions/*/*/session.v4.jsonl.zstd")), []
        for _ in range(bench.runs):
            logs.write(log, [each.replace(b'"text":"', f'"text":"{_SECRET} '.encode(), 1) for each in logs.frames(log)])
            run = copy.run("erase", "--yes", "--json", typed=_SECRET)
            require(run.json()["erased"] > 0, "erase found nothing")
            seconds.append(run.seconds)
        yield against_search("erase, one rare string", seconds, search, 4)
