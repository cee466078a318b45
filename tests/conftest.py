import os
import shutil
import signal
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from rig.shape import Shape
from tests.support.forking import Result, command_line
from tests.support.made import Made
from tests.support.places import HOMES

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--shape", type=Shape, choices=Shape, help="run the tests against this kind of DSH only")


def pytest_configure(config):
    # A shell's background jobs ignore Ctrl-C, and the commands that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "shapes(*shapes): run once in each of these shapes, and in no other")
    config.addinivalue_line("markers", "long: left to scripts/test-long")
    config.addinivalue_line("markers", "in_ci(*values): cases with none of these parameters are `long`")


def pytest_itemcollected(item):
    sampled, values = (
        item.get_closest_marker("in_ci"),
        list(item.callspec.params.values()) if hasattr(item, "callspec") else [],
    )
    if sampled and not any(each in values for each in sampled.args):
        item.add_marker(pytest.mark.long)
    # The page tests of one file share a DSH and run in order, so one worker takes them all.
    if item.path.parent.name == "page":
        item.add_marker(pytest.mark.xdist_group(item.path.stem))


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
    monkeypatch.setattr("dshkeep.engine.edits.replace_files.time", SimpleNamespace(time_ns=lambda: 0))


@pytest.fixture(scope="session")
def forked():
    """Runs the command in a process that is forked rather than started. None on a system that cannot fork."""
    with command_line() if hasattr(os, "fork") else nullcontext() as run:
        yield run


@pytest.fixture
def cli(made, forked):
    """Runs the real command on `made`. With --json, the result has `.document`."""

    def run(*arguments, typed="", **environment):
        arguments, env = list(map(str, arguments)), made.environment(**environment)
        if forked and not environment:  # Some variables, such as the language, are read while Python starts.
            result = forked(arguments, env, typed)
        else:
            command = [sys.executable, "-m", "dshkeep", *arguments]
            done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", input=typed)
            result = Result(done.returncode, done.stdout, done.stderr)
        assert "Traceback" not in result.stderr
        assert "--json" not in arguments or result.document is not None
        return result

    return run
