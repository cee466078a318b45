import json
import subprocess

import pytest

from rig import bighome, keeper
from rig.model import Model
from rig.site import throwaway
from tests.support.world import World


@pytest.fixture(scope="module")
def crowd():
    """Enough parents, each with a subagent, for a kill to land among the moves."""
    with throwaway() as site, Model() as model:
        headers = bighome.make(site, 200, shapes=(bighome.Shape(turns=1, reads=0, subagents=1, weight=1),))
        yield World(site, model), headers


def kill_midway(world, roots):
    """Start a delete and kill it outright once it has moved something. False if it had moved everything by then."""
    folders = list(world.home.glob("sessions/*/*"))
    command = keeper.command("rm", *roots, "--yes")
    with subprocess.Popen(command, env=keeper.environment(world.site), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and all(folder.exists() for folder in folders[::10]):
            pass
        process.kill()
    left = sum(folder.exists() for folder in folders)
    assert left < len(folders), "the delete moved nothing"
    return left > 0


def test_after_a_kill_during_a_delete_dsh_still_loads_and_ls_recovers(crowd):
    world, headers = crowd
    everyone = {header["id"] for header in headers}
    parents = {header["id"]: header.get("parentSession", header["id"]) for header in headers}
    before = world.files()
    for _ in range(20):
        if kill_midway(world, set(parents.values())):
            break
        world.listed()
        if world.trashed():
            world.change("undo")
    else:
        pytest.fail("no kill landed during the moves")

    assert set() < world.loadable() < everyone
    listed, trashed = world.listed().keys(), world.trashed()
    assert listed == world.loadable() == everyone - trashed
    assert all((id in listed) == (parent in listed) for id, parent in parents.items())
    registry = json.loads((world.home / "storages/workspace.json").read_bytes())
    members = {id for workspace in registry["tables"]["workspaces"].values() for id in workspace["sessionIds"]}
    assert members == listed & set(parents.values())
    if trashed:
        world.change("undo")
    assert world.files() == before
