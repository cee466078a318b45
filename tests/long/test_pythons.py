"""dshkeep installs without a compiler and works on every Python that it admits. They come from conda-forge."""

import json
import os
import shutil
import subprocess

import pytest

from rig import host, plugin, sample
from tests.support.places import REPOSITORY, UV

VERSIONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = ["apple-darwin", "pc-windows-msvc", "manylinux_2_28", "unknown-linux-musl"]
needs_micromamba = pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba")


def fetch_python(folder, version):
    command = ["micromamba", "create", "--quiet", "--yes", "--prefix", folder, "-c", "conda-forge", f"python={version}"]
    subprocess.run(command, check=True)
    return folder / "bin/python"


@pytest.mark.parametrize("version", VERSIONS)
def test_every_dependency_has_a_wheel_for_every_system(version):
    for platform in (f"{processor}-{system}" for processor in ("x86_64", "aarch64") for system in PLATFORMS):
        options = ["--quiet", "--only-binary", ":all:", "--python-version", version, "--python-platform", platform]
        subprocess.run([UV, "pip", "compile", *options, REPOSITORY / "pyproject.toml"], check=True, capture_output=True)


@needs_micromamba
@pytest.mark.parametrize("version", VERSIONS)
def test_the_install_line_works_with_no_compiler(world, ids, everyone, tmp_path, version):
    python, root = fetch_python(tmp_path / "python", version), world.site.root
    bare = {"PATH": str(root / "bin"), "UV_TOOL_DIR": str(root / "tools"), "UV_TOOL_BIN_DIR": str(root / "bin")}
    bare["UV_CACHE_DIR"] = str(tmp_path / "cache")  # The usual one may hold what a compiler built earlier.
    install = [UV, "tool", "install", "--quiet", "--reinstall", "--python", python, "."]
    subprocess.run(install, env=os.environ | bare, cwd=REPOSITORY, check=True)

    def run(*arguments):
        env = world.site.env() | bare | {"PYTHONWARNINGS": "error"}
        done = subprocess.run(["dshkeep", *arguments, "--json"], env=env, cwd=root, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout)

    run("install", "--yes")
    assert ids.pinned in {hit["id"] for hit in run("search", sample.PROMPTS["pinned"].lower())}
    run("rm", ids.plain, "--yes")
    assert {each["id"] for each in run("ls")} == everyone - {ids.plain}
    run("undo", "--yes")
    with host.web(world.model, world.site, env=bare) as web:
        plugin.state(web.api)
        assert {each["id"] for each in web.api.keep("sessions", "list")} == everyone


@needs_micromamba
def test_the_unit_tests_pass_on_the_newest_python_with_warnings_as_errors(tmp_path):
    python = fetch_python(tmp_path / "python", VERSIONS[-1])
    tools = ["babel", "deepseek-harness-sdk", "hypothesis", "pytest", "--constraints", "requirements-dev.txt"]
    subprocess.run([UV, "pip", "install", "--quiet", "--python", python, *tools, "-e", "."], cwd=REPOSITORY, check=True)
    tests = [python, "-m", "pytest", "-q", "-W", "error", "tests/unit", "tests/stress"]
    subprocess.run(tests, env=os.environ | {"PYTHONWARNINGS": "error"}, cwd=REPOSITORY, check=True)
