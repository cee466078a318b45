import os

import pytest


@pytest.fixture(autouse=True)
def _without_waiting_for_the_disk(monkeypatch):
    """No power is cut here. A test of flushing puts its own function in this one's place."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
