"""The machine around a home: its system, clock, memory and locks."""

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
