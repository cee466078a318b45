"""The machine around a home: its system, clock, memory and locks."""

import sys
import time
import tracemalloc
from contextlib import contextmanager

import pytest

from dshkeep.dsh.lock import lock_session

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, file modes or limits")


@contextmanager
def opened(log):
    release = lock_session(str(log.parent))
    yield
    release()


def peak_memory(action):
    tracemalloc.start()
    try:
        return action(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def a_day_later(monkeypatch, days=1.1):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + days * 86_400)
