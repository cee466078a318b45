"""What every benchmark is given: a generated home, and ways to measure the command on it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from benchmarks.stores import cached, home_of, plain_home_of
from rig import furnishing, keeper
from rig.model import Json
from rig.site import Site, throwaway

# Linux counts a parent's memory towards its child's peak, so a small process starts the command and times it.
_STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - start} {usage.ru_maxrss * 1024 / 1e6}", end="")
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the command or of one of its workers, whichever is largest."""
    output: bytes

    def json(self) -> Any:
        return json.loads(self.output)


@dataclass(frozen=True)
class Bench:
    site: Site
    truth: list[Json]
    """The header of every generated session."""
    runs: int
    seed: int

    def smaller(self, sessions: int) -> Bench:
        made = cached(self.site.root.parent, *home_of(min(sessions, len(self.truth)), self.seed))
        return Bench(*made, self.runs, self.seed)

    def plain(self) -> Bench:
        """The same home without attachments, forks, spilled output and schedules."""
        sessions = int(self.site.root.name.partition("-")[0])
        return Bench(*cached(self.site.root.parent, *plain_home_of(sessions, self.seed)), self.runs, self.seed)

    def run(self, *arguments: str, typed: str = "", status: int = 0) -> Run:
        """One whole process, from start to exit, with its output read through a pipe."""
        command = [sys.executable, "-S", "-c", _STOPWATCH, *keeper.command(*arguments)]
        done = subprocess.run(command, env=keeper.environment(self.site), input=typed.encode(), stdout=subprocess.PIPE)
        output, _, figures = done.stdout.rpartition(b"\n")
        require(done.returncode == status, f"dshkeep {arguments[0]} failed: {output[-500:]!r}")
        seconds, megabytes = map(float, figures.split())
        return Run(seconds, megabytes, output)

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
            try:
                yield replace(self, site=site)
            finally:
                furnishing.lay_spills(self.truth)


def require(holds: bool, otherwise: str) -> None:
    """A wrong answer has no speed."""
    if not holds:
        raise SystemExit(f"error: {otherwise}")
