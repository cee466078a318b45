import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from rig.shape import Shape
from tests.support.made import Made
from tests.support.places import HOMES


def pytest_addoption(parser):
    parser.addoption("--shape", type=Shape, choices=Shape, help="run the tests against this kind of DSH only")


def pytest_configure(config):
    config.addinivalue_line("markers", "shapes(*shapes): run once in each of these shapes, and in no other")


def pytest_generate_tests(metafunc):
    marker = metafunc.definition.get_closest_marker("shapes")
    if marker:
        chosen = metafunc.config.getoption("shape")
        metafunc.parametrize("shape", [each for each in marker.args if chosen in (None, each)], ids=str)


@pytest.fixture
def shape(request):
    """The kind of DSH that `world` and `blank` start."""
    return request.config.getoption("shape") or Shape.INSTALLED


@pytest.fixture(scope="session", autouse=True)
def _away_from_real_data(tmp_path_factory):
    """A test that names no home or temp folder must not find the developer's own, nor their language."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DSH_HOME", str(tmp_path_factory.getbasetemp() / "no-home"))
        for name in ("TMPDIR", "TMP", "TEMP"):
            patch.setenv(name, str(tmp_path_factory.mktemp("temp")))
        patch.setenv("LANGUAGE", "en")
        patch.setenv("LC_ALL", "C.UTF-8")
        yield


@pytest.fixture
def recorded_home(tmp_path):
    """`recorded_home("0.1.5rc1")` is a private copy of the home that this DSH release wrote."""

    def copy(release, target=None):
        return Path(shutil.copytree(HOMES / release, target or tmp_path / release, dirs_exist_ok=True))

    return copy


@pytest.fixture
def made(tmp_path):
    return Made(tmp_path)


@pytest.fixture
def repeatable(monkeypatch):
    """Two runs of one operation write the same bytes, and neither waits for the disk or looks for DSH."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # FaultyDisk decides what is durable.
    monkeypatch.setattr("dshkeep.dsh.processes.running_hosts", lambda *_: set())
    monkeypatch.setattr("dshkeep.engine.edits.repair.time", SimpleNamespace(time_ns=lambda: 0))
