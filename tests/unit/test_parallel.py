"""Workers only save time: whatever becomes of them, every job is done once."""

import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial

import psutil
import pytest

from dshkeep.engine import parallel
from rig.waiting import until

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="forks beside threads")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(parallel, "_PATIENCE_SECONDS", 0.1)


@pytest.mark.parametrize("forks", [hasattr(os, "fork"), False])
def test_every_job_is_done_once_from_a_thread(monkeypatch, forks):
    monkeypatch.setattr(parallel, "_can_fork", lambda: forks)
    monkeypatch.setattr(parallel, "_WORTH_SPAWNING_SECONDS", 0)
    results, steps = [], []
    arguments = abs, range(0, -1000, -1), int, 1, lambda *step: steps.append(step)
    thread = threading.Thread(target=lambda: results.extend(parallel.map_in_processes(*arguments)))
    thread.start()
    thread.join()
    assert results == list(range(1000))
    assert steps == sorted(steps)
    assert steps[-1] == (1000, 1000)


HELD = threading.Lock()
MISHAPS = {
    "inherits a held lock": HELD.acquire,
    "is stopped": lambda: os.kill(os.getpid(), signal.SIGSTOP),
    "is killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "raises": lambda: 1 / 0,
}


def unlucky(parent, mishap, job):
    if job == 7 and os.getpid() != parent:
        MISHAPS[mishap]()
    return job


@needs_fork
@pytest.mark.parametrize("mishap", MISHAPS)
def test_the_jobs_of_a_worker_that_fails_are_done_all_the_same(mishap):
    before = psutil.Process().children()
    with HELD:
        assert parallel.map_in_processes(partial(unlucky, os.getpid(), mishap), range(20), int, 1) == list(range(20))
    assert psutil.Process().children() == before


@needs_fork
@pytest.mark.parametrize("from_another_thread", [False, True])
def test_a_stream_starts_early_and_abandoning_it_ends_the_workers(from_another_thread):
    before = psutil.Process().children()
    token = parallel.abandonment.set(abandoned := threading.Event())
    try:
        stream = parallel.stream_in_processes(spin, [0, 60, 60, 60], int, 1)
        assert next(stream) != [os.getpid()]
        if from_another_thread:
            threading.Timer(0.05, abandoned.set).start()
            with pytest.raises(parallel.Abandoned):
                next(stream)
        stream.close()
    finally:
        parallel.abandonment.reset(token)
    assert psutil.Process().children() == before


def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
    return os.getpid()


@needs_fork
def test_a_worker_that_is_only_slow_keeps_its_job(monkeypatch):
    monkeypatch.setattr(parallel, "_PATIENCE_SECONDS", 0.25)
    assert os.getpid() not in parallel.map_in_processes(spin, [0.7, 0], int, 1)


@needs_fork
def test_workers_end_when_their_parent_is_killed():
    program = (
        "import os, time; os.cpu_count = lambda: 2; from dshkeep.engine.parallel import map_in_processes;"
        "map_in_processes(time.sleep, [0.1] * 128, type(None), 1)"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as parent:
        until(lambda: len(psutil.Process(parent.pid).children()) == 2)
        workers = psutil.Process(parent.pid).children()
        parent.kill()
    until(lambda: not any(map(is_working, workers)))


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
