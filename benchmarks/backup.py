"""`backup` and `import`, against restic."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.bench import Bench, Run, require
from benchmarks.results import Result, memory, timing, within


def measure(bench: Bench) -> Iterator[Result]:
    ours: dict[str, list[Run]] = defaultdict(list)
    restic: dict[str, list[float]] = defaultdict(list)
    with bench.copy() as copy:
        home, work = copy.site.home, copy.site.root / "work"
        one = next(each["id"] for each in copy.truth if each.get("origin") != "subagent")
        for _ in range(bench.runs):
            work.mkdir()
            copy.forget()
            _restic(work, "init")
            for name in ("first", "unchanged"):
                restic[name].append(_restic(work, "backup", str(home), "--exclude", str(home / "dshkeep")))
                os.sync()
                ours[name].append(run := copy.run("backup", str(work / "backup"), "--json"))
                wanted = len(copy.truth), len(copy.truth) * (name == "first")
                require((run.json()["sessions"], run.json()["copied"]) == wanted, f"the {name} backup miscounts")
            restic["all"].append(_restic(work, "restore", "latest", "--target", str(work / "restored")))
            for name, ids in (("all", ()), ("one", (one,))):
                (new := work / name).mkdir()
                os.sync()
                ours[name].append(copy.run("--home", str(new), "import", str(work / "backup"), *ids, "--yes"))
                arrived = {log.parent.name for log in new.glob("sessions/*/*/session*.jsonl*")}
                require(one in arrived if ids else len(arrived) == len(copy.truth), "the import left sessions out")
            shutil.rmtree(work)
    seconds = {name: [run.seconds for run in runs] for name, runs in ours.items()}
    for name, label in (("first", "first backup"), ("unchanged", "unchanged backup"), ("all", "restore")):
        yield timing(f"restic, {label}", restic[name])
    yield _faster("backup, first", seconds["first"], restic["first"], 1.5)
    yield _faster("backup, unchanged", seconds["unchanged"], restic["unchanged"], 4)
    yield memory("backup, memory", max(run.megabytes for run in ours["first"] + ours["unchanged"]), 200)
    ratio = median(seconds["all"]) / median(restic["all"])
    yield Result("import, everything", f"{timing('', seconds['all']).figure}, {ratio:.2f}x restic", "<= 2x", ratio <= 2)
    yield within("import, one session", seconds["one"], 1)
    yield memory("import, memory", max(run.megabytes for run in ours["all"] + ours["one"]), 200)


def _restic(work: Path, *arguments: str) -> float:
    environment = os.environ | {"RESTIC_PASSWORD": "benchmark", "RESTIC_CACHE_DIR": str(work / "cache")}
    os.sync()  # So that neither pays for the other's writes.
    start = time.perf_counter()
    subprocess.run(["restic", "--quiet", "--repo", work / "restic", *arguments], env=environment, check=True)
    return time.perf_counter() - start


def _faster(name: str, seconds: Sequence[float], restic: Sequence[float], times: float) -> Result:
    ratio = median(restic) / median(seconds)
    return Result(name, f"{timing(name, seconds).figure}, {ratio:.2f}x as fast", f">= {times:g}x", ratio >= times)
