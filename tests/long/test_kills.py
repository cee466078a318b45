"""Real `kill -9`, at random moments of each operation and of its undo."""

import random
import subprocess
import time

import pytest

from rig import bighome, keeper, logs
from rig.model import Model
from rig.site import throwaway
from tests.support.world import World

KILLS_EACH = 50


def conversations(world):
    """Every message in every log. An undo of an edit may leave fillers, but nothing else."""
    paths = world.home.glob("sessions/*/*/*.zstd")
    rows = {path.parent.name: logs.rows(path) for path in paths}
    return {id: [rows[0], *(row for row in rows if "surfaceOp" in row)] for id, rows in rows.items()}


def killed_midway(world, arguments, chance):
    """Whether the command died with its operation still in the journal."""
    journal = world.home / "dshkeep/journal"
    command = keeper.command(*arguments, "--yes")
    with subprocess.Popen(command, env=keeper.environment(world.site), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(journal.glob("op-*.json")):
            pass
        time.sleep(chance.uniform(0, 0.03) * chance.choice([0.2, 1, 4]))
        process.kill()
    return any(journal.glob("op-*.json"))


@pytest.mark.parametrize("verb", ["rm", "turn", "mv", "doctor"])
def test_nothing_is_lost_and_dsh_loads_the_result(verb):
    chance, kills = random.Random(verb), 0
    with throwaway() as site, Model() as model:
        world = World(site, model)
        headers = bighome.make(site, 6, shapes=(bighome.Shape(turns=3, reads=1, subagents=1, weight=1),))
        roots = [header for header in headers if "parentSession" not in header]
        if verb == "doctor":
            for root in roots:
                world.folder(root["id"]).rename(world.folder(root["id"]).with_name(f"copy of {root['id']}"))
        arguments = {
            "rm": ["rm", *(root["id"] for root in roots)],
            "turn": ["turn", "rm", roots[0]["id"], "2"],
            "mv": ["mv", roots[0]["cwd"], str(site.workspace("new"))],
            "doctor": ["doctor", "--fix"],
        }[verb]
        before = conversations(world)
        while kills < KILLS_EACH:
            kills += killed_midway(world, arguments, chance)
            if not world.trashed() and chance.random() < 0.5:
                world.change(*arguments)
            if world.trashed():
                kills += killed_midway(world, ["undo"], chance)
            if world.trashed():
                world.change("undo")
            assert conversations(world) == before
        if verb == "doctor":
            world.change(*arguments)
        assert world.loadable() == {header["id"] for header in headers}
