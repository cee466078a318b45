"""`search`, beside ripgrep for a rare word and beside DSH's own search for a common one, and its first hits."""

from __future__ import annotations

import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import Bench, require
from benchmarks.results import Result, faster, timing
from rig import host, keeper, logs, oracle
from rig.api import Api
from rig.model import Model

_COMMON = "import"
_TIMES_RG = 6
_OTHERS = {"absent word": "zebrafish", "common words": "the file is missing", "Chinese word": "部署"}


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
    yield from _first_hits(bench)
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
    yield timing("rg -z -l, rare word", theirs)
    yield _beside_rg("search, rare word", ours, theirs)
    for name, text in _OTHERS.items():
        yield _beside_rg(f"search, {name}", [_in_terminal(bench, text)[1] for _ in range(bench.runs)], theirs)


def _beside_rg(name: str, ours: list[float], theirs: list[float]) -> Result:
    ratio = median(theirs) / median(ours)
    return Result(name, f"{timing('', ours).figure}, {ratio:.2f}x rg", f">= {_TIMES_RG}x", ratio >= _TIMES_RG)


def _first_hits(bench: Bench) -> Iterator[Result]:
    # A scan for a common word also builds and prints many hits, so the fair measure is one that finds next to none.
    rare = _rare_text(bench)
    runs = range(bench.runs)
    firsts, wholes = [_in_terminal(bench, _COMMON)[0] for _ in runs], [_in_terminal(bench, rare)[1] for _ in runs]
    yield _share("first hits, terminal", firsts, wholes)
    with bench.copy() as copy, Model() as model:
        copy.run("install", "--yes", "--json")
        with host.web(model, copy.site) as web:
            web.api.keep("sessions", "list")  # As the manager does when it opens.
            firsts, wholes = [_in_page(web.api, _COMMON)[0] for _ in runs], [_in_page(web.api, rare)[1] for _ in runs]
    yield _share("first hits, page's route", firsts, wholes)


def _share(name: str, firsts: list[float], wholes: list[float]) -> Result:
    share = median(firsts) / median(wholes)
    return Result(name, f"{timing('', firsts).figure}, {share:.0%} of a scan", "< 25%", share < 0.25)


def _in_terminal(bench: Bench, text: str) -> tuple[float, float]:
    """The seconds until the first line, and until the end."""
    command, environment, start = keeper.command("search", text), keeper.environment(bench.site), time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        line, first = process.stdout.readline(), time.perf_counter() - start
        process.stdout.read()
    require(process.returncode == (0 if line else 1) and bool(line or text in _OTHERS.values()), "search failed")
    return first, time.perf_counter() - start


def _in_page(api: Api, text: str) -> tuple[float, float]:
    """The seconds until the first hits, and until the reply."""
    start = time.perf_counter()
    lines = api.keep_streaming("sessions", "search", text=text, limit=1000)
    arrivals = [(time.perf_counter() - start, line) for line in lines if "progress" not in line]
    require("part" in arrivals[0][1] and arrivals[-1][1]["ok"], "the page's search found nothing")
    return arrivals[0][0], arrivals[-1][0]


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
