"""Which of a tree of real processes are DSH hosts."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from dshkeep.dsh.processes import running_hosts
from dshkeep.dsh.profile.manifest import profile_started_by
from dshkeep.operations.install.profiles import running_profiles

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="relies on how Linux names processes")

APP = "/Applications/DeepSeek Harness.app/Contents/MacOS/DeepSeek Harness"
PACKAGES = "/Resources/app.asar/dsh/node_modules/@deepseek-ai"
DESKTOP_HOST = [APP, "--expose-internals", f"{PACKAGES}/dsh-desktop-host/lib/index.js", "/runtime", "/profile", ""]
APP_COMMAND = [APP, "--expose-internals", f"{PACKAGES}/dsh-desktop-host/lib/cli.js", "web"]
RUNTIME = "/site-packages/deepseek-harness-sdk-runtime-linux-x64"
IN_SHELL = {"DSH_SHELL": "1"}

_GROW = """
import json, os, subprocess, sys, time
tree = json.loads(sys.argv[1])
os.write(1, f"{tree['name']} {os.getpid()}\\n".encode())
for child in tree["children"]:
    command = [child["program"], "-S", "-c", os.environ["GROW"], json.dumps(child)]
    subprocess.Popen(command, env=os.environ | child["env"])
time.sleep(60)
"""


def process(name, command, *children, env=None):
    return {"name": name, "command": command, "children": children, "env": env or {}}


@pytest.fixture
def grow(made, tmp_path, monkeypatch):
    """Starts a tree and returns its pids by name. Parents and environments are real; command lines are stood in for."""
    commands, roots = {}, []
    real = psutil.Process.cmdline
    monkeypatch.setattr(psutil.Process, "cmdline", lambda self: commands.get(self.pid) or real(self))

    def named(tree):
        tree["program"] = str(link := tmp_path / os.path.basename(tree["command"][0]))
        if not link.exists():
            link.symlink_to(os.path.realpath(sys.executable))
        return {tree["name"]: tree["command"]} | {k: v for child in tree["children"] for k, v in named(child).items()}

    def start(tree):
        wanted = named(tree)
        env = made.environment(GROW=_GROW)
        command = [tree["program"], "-S", "-c", _GROW, json.dumps(tree)]
        roots.append(root := subprocess.Popen(command, env=env, stdout=subprocess.PIPE, start_new_session=True))
        pids = {name: int(pid) for name, pid in (root.stdout.readline().decode().split() for _ in wanted)}
        commands.update({pids[name]: command for name, command in wanted.items()})
        return pids

    yield start
    for root in roots:
        os.killpg(root.pid, signal.SIGKILL)
        root.communicate()


HELPERS = (
    process("runner", [APP, f"{PACKAGES}/dsh-subprocess-local/lib/runner.js", "--", "dsh", "--profile", "web"]),
    process("pnpm", [APP, "/Resources/pnpm.mjs", "add", "x"]),
    process("opener", [APP, "--input-type=module", "-e", "open()"]),
    process("sandbox", ["bwrap"], process("worker", [RUNTIME, "1048576"])),
    process("embedded-runner", [RUNTIME, "--", "dsh", "--profile", "web"]),
    process("manager", [RUNTIME, "plugin", "--profile", "web", "add", "x"]),
)
WINDOWS = (process("window", [APP, "--type=renderer"]), process("gpu", [APP, "--type=gpu-process"]))
TREES = {
    "the app": process("app", [APP], *WINDOWS, process("HOST", DESKTOP_HOST, *HELPERS)),
    "the app while it starts": process("HOST", [APP], *WINDOWS),
    "the app on another home": process("app", [APP], process("other", DESKTOP_HOST, env={"DSH_HOME": "/elsewhere"})),
    "the app's command": process("HOST", APP_COMMAND, *HELPERS),
    "dsh.exe": process(
        "launcher",
        ["dsh.exe", "web"],
        process("venv", ["python.exe"], process("python", ["python.exe"], process("HOST", [RUNTIME, "web"], *HELPERS))),
    ),
    "a DSH in a DSH's shell": process(
        "HOST", [RUNTIME, "web"], process("shell", ["bash"], process("HOST2", [RUNTIME, "web"]))
    ),
    "a DSH that replaced that shell": process("HOST", ["dsh", "web"], process("HOST2", ["dsh", "web"], env=IN_SHELL)),
    "a DSH in the app's shell": process(
        "app", [APP], process("HOST", DESKTOP_HOST, process("HOST2", APP_COMMAND, env=IN_SHELL))
    ),
    "a DSH as another's subagent": process("HOST", ["node", "/bin/dsh", "web"], process("HOST2", ["dsh", "acp"])),
}


@pytest.mark.parametrize("tree", TREES.values(), ids=TREES)
def test_hosts_are_told_from_their_launchers_and_helpers(made, grow, tree):
    pids = grow(tree)
    assert {name for name, pid in pids.items() if pid in running_hosts(made.home)} == {
        name for name in pids if name.startswith("HOST")
    }


def test_a_host_that_reported_itself_is_believed_whatever_the_app_starts_it_with(made, grow):
    pids = grow(process("app", [APP], process("host", [APP, "--type=utility"], *HELPERS)))
    assert running_hosts(made.home) == {pids["app"]}
    assert running_hosts(made.home, {pids["host"]}) == {pids["host"]}


def test_the_apps_host_runs_the_desktop_profile_and_its_command_does_not(made, grow):
    grow(TREES["the app"])
    assert running_profiles(made.home) == {"desktop"}
    assert profile_started_by(APP_COMMAND) == "web"
    assert profile_started_by([word.replace("/", "\\") for word in DESKTOP_HOST]) == "desktop"
