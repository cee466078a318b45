"""What every benchmark is given: a generated home, and ways to measure the command on it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from rig import bighome, keeper
from rig.model import Json
from rig.site import Site, throwaway


class Run(NamedTuple):
    seconds: float
    output: bytes

    def json(self) -> Any:
        return json.loads(self.output)


@dataclass(frozen=True)
class Bench:
    site: Site
    truth: list[Json]
    """The header of every generated session."""
    runs: int

    def run(self, *arguments: str, typed: str = "") -> Run:
        """One whole process, from start to exit, with its output read through a pipe."""
        command, env = keeper.command(*arguments), keeper.environment(self.site)
        start = time.perf_counter()
        done = subprocess.run(command, env=env, input=typed.encode(), stdout=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - start
        require(done.returncode == 0, f"dshkeep {arguments[0]} failed: {done.stdout[:500].decode(errors='replace')}")
        return Run(seconds, done.stdout)

    def peak_mb(self, *arguments: str, typed: str = "") -> float:
        """The most memory that the command and its workers hold at once. Sampling slows it, so it is not timed."""
        peak = 0
        env = keeper.environment(self.site)
        with psutil.Popen(
            keeper.command(*arguments), env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
        ) as process:
            process.stdin.write(typed.encode())
            process.stdin.close()
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
                time.sleep(0.001)
            require(process.wait() == 0, f"dshkeep {arguments[0]} failed")
        return peak / 1e6

    def forget(self) -> None:
        """As if dshkeep had never run on this home."""
        with suppress(FileNotFoundError):
            shutil.rmtree(self.site.home / "dshkeep")

    @contextmanager
    def copy(self) -> Iterator[Bench]:
        """For benchmarks that change the home: the generated one is kept for later runs."""
        with throwaway() as site:
            shutil.copytree(self.site.home, site.home)
            os.sync()  # Or the command's first sync would pay for the copy.
            yield replace(self, site=site)


def prepare(cache: Path, sessions: int, seed: int, runs: int) -> Bench:
    site = Site(cache.resolve() / f"{sessions}-{seed}")
    truth = site.root / "truth.json"
    if not truth.exists():
        print(f"Generating {sessions:,} sessions in {site.root} (once)...", flush=True)
        shutil.rmtree(site.home, ignore_errors=True)  # Left by an interrupted run.
        bighome.make(site, sessions, seed)
        os.sync()
    return Bench(site, json.loads(truth.read_bytes()), runs)


def require(holds: bool, otherwise: str) -> None:
    """A wrong answer has no speed."""
    if not holds:
        raise SystemExit(f"error: {otherwise}")
