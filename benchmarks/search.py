"""`search`, beside ripgrep for a rare word and beside DSH's own search for a common one."""

from __future__ import annotations

import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import Bench, require
from benchmarks.results import Result, faster, timing
from rig import logs, oracle

_COMMON = "import"


def _rare_text(bench: Bench) -> str:
    """Every generated prompt ends in a random tag. With the word before it, it cannot be part of an id."""
    id = next(header["id"] for header in bench.truth if "parentSession" not in header)
    (log,) = bench.site.home.glob(f"sessions/*/{id}/*.zstd")
    prompts = [row["data"]["content"][0]["text"] for row in logs.rows(log) if row["type"] == "user/message"]
    return str(re.findall(r"\S+ [0-9a-f]{6}\b", prompts[0])[0])


def rare_search_seconds(bench: Bench) -> list[float]:
    bench.run("ls", "--json")  # Every run then finds the same index.
    rare = _rare_text(bench)
    return [bench.run("search", rare, "--json").seconds for _ in range(bench.runs)]


def measure(bench: Bench) -> Iterator[Result]:
    yield from _rare(bench)
    yield from _common(bench)


def _rare(bench: Bench) -> Iterator[Result]:
    require(bool(shutil.which("rg") and shutil.which("zstd")), "install ripgrep and zstd")
    rare = _rare_text(bench)
    command = ["rg", "--no-config", "--no-ignore", "-z", "-l", "-F", rare, str(bench.site.home / "sessions")]
    theirs = []
    for _ in range(bench.runs):
        start = time.perf_counter()
        listed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        theirs.append(time.perf_counter() - start)
    ours = rare_search_seconds(bench)
    found = {hit["id"] for hit in bench.run("search", rare, "--json").json()}
    require({path.split("/")[-2] for path in listed.splitlines()} <= found, "search missed a session that rg found")
    ratio = median(theirs) / median(ours)
    yield timing("rg -z -l, rare word", theirs)
    yield Result("search, rare word", f"{timing('', ours).figure}, {ratio:.2f}x rg", ">= 4x", ratio >= 4)


def _common(bench: Bench) -> Iterator[Result]:
    small = bench.smaller(1000)
    dsh = oracle.ask(small.site.home, "search", _COMMON)
    require(bool(dsh.result), "DSH's search found nothing")
    yield timing("DSH's first search, 1,000 sessions", dsh.seconds)
    runs = []
    for _ in range(bench.runs):
        small.forget()
        runs.append(small.run("search", _COMMON, "--json"))
    require(len({hit["id"] for hit in runs[0].json()}) > len(small.truth) // 4, "the common word is not common")
    yield faster("search, common word", [run.seconds for run in runs], dsh.seconds, 10)
