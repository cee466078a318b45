"""The machine around a home: its system, clock, memory and locks."""

import os
import sys
import time
from contextlib import contextmanager

import pytest

from dshkeep.dsh.lock import lock_session

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, file modes or limits")


@contextmanager
def opened(log):
    release = lock_session(str(log.parent))
    yield
    release()


def a_day_later(monkeypatch, days=1.1):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + days * 86_400)


@pytest.fixture(autouse=True)
def without_waiting_for_the_disk(monkeypatch):
    """No power is cut here. A test of flushing puts its own function in this one's place."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
