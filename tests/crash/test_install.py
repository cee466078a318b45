"""An install or uninstall fails at each step."""

import itertools
import os
import shutil
from contextlib import suppress

import pytest

from dshkeep.errors import Problem
from dshkeep.operations.install import install
from tests.support.faults import FaultyDisk, Killed
from tests.support.profiles import OUR_ROW, contents, manifest, profile, run


@pytest.mark.parametrize("verb", ["install", "uninstall"])
@pytest.mark.parametrize("fault", ["kill", "power-cut", "disk-full"])
@pytest.mark.in_ci("power-cut")
def test_a_listed_bundle_is_whole_after_any_step_and_a_second_run_finishes(tmp_path, monkeypatch, verb, fault):
    bundle = tmp_path / "bundle"  # One file of each kind: the rest would only repeat the same steps.
    shutil.copytree(install.BUNDLE, bundle, ignore=shutil.ignore_patterns("s*", "client.js", "icon.svg", "zh.json"))
    monkeypatch.setattr(install, "BUNDLE", bundle)
    start = tmp_path / "start"
    profile(start)
    run(start, "install")
    whole = contents(start / "profiles/web/node_modules/dshkeep")
    if verb == "install":
        run(start, "uninstall")
    else:
        (start / "profiles/web/cordis.patch.yml").write_bytes(OUR_ROW)
    run(shutil.copytree(start, tmp_path / "clean"), verb)
    wanted = contents(tmp_path / "clean/profiles")
    for step in itertools.count():
        home = shutil.copytree(start, tmp_path / str(step))
        folder, disk = home / "profiles/web", FaultyDisk(tmp_path / "attic", fault, step)
        with suppress(Killed, Problem):
            run(home, verb, disk)
        if not disk.struck:
            break
        disk.cut_power()
        if "dshkeep" in manifest(folder)["dsh"]["profile"]["bundles"]:
            assert contents(folder / "node_modules/dshkeep") == whole
        if (lock := folder / "package.json.lock").exists():
            os.utime(lock, (0, 0))
        run(home, verb)
        assert contents(home / "profiles") == wanted, step
    assert step > 20
