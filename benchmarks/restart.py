"""How long DSH is away during a restart, beside how long it takes to start."""

from __future__ import annotations

import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from statistics import median
from urllib.parse import urlsplit

import psutil

from benchmarks.bench import Bench
from benchmarks.results import Result, timing
from rig import host
from rig.model import Model
from rig.site import throwaway
from rig.waiting import until


def measure(bench: Bench) -> Iterator[Result]:
    starts, downtimes = [], []
    with throwaway() as site, Model() as model:
        replace(bench, site=site).run("install", "--yes")
        for _ in range(bench.runs + 1):
            start = time.perf_counter()
            with host.web(model, site) as web:
                starts.append(time.perf_counter() - start)
                downtimes.append(_downtime(web))
        with host.web(model, site) as web:
            leaks = _leaks(replace(bench, site=site), psutil.Process(web.pid))
    yield leaks
    yield timing("DSH's start, empty home", starts[1:])
    ratio = median(downtimes[1:]) / median(starts[1:])
    yield Result("restart downtime", f"{timing('', downtimes[1:]).figure}, {ratio:.2f}x", "<= 1.2x", ratio <= 1.2)


def _leaks(bench: Bench, process: psutil.Process) -> Result:
    descriptors = []
    for _ in range(20):
        bench.run("restart", "--yes")
        time.sleep(1)  # For the engine to start, and our own connection to close.
        descriptors.append(process.num_fds())
    zombies = sum(child.status() == psutil.STATUS_ZOMBIE for child in process.children())
    leaked = descriptors[-1] - descriptors[0]
    return Result("leaks over 20 restarts", f"{leaked} descriptors, {zombies} zombies", "none", leaked <= 0 == zombies)


def _downtime(web: host.Web) -> float:
    web.api.post("/api/agent-control/restart", {"reason": "benchmark"})
    with suppress(OSError):
        while True:
            last_answer = time.perf_counter()
            socket.create_connection(("127.0.0.1", urlsplit(web.url).port or 0)).close()
            time.sleep(0.005)
    until(lambda: web.boots() == 2)
    return time.perf_counter() - last_answer
