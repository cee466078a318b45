"""Each write step fails in turn on a home that the real DSH wrote, and the real DSH loads whatever that leaves."""

import itertools
import shutil
from contextlib import suppress

import pytest

from dshkeep.dsh.home import Home
from dshkeep.engine.recovery import recover
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.doctor.doctor import Fix
from dshkeep.operations.doctor.mv import Move
from dshkeep.operations.images.offload import Offload
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.undo import Undo
from dshkeep.operations.turns.rm import RemoveTurns
from rig import logs, sample
from tests.support.changes import erase
from tests.support.faults import FaultyDisk, Killed
from tests.support.made import do, snapshot

UNDOABLE = ("rm", "turn", "offload", "mv", "repair")


def action(verb, world, ids):
    old, new = (str(world.site.workspace(name)) for name in (sample.SHOP, "new"))
    planner = {
        "rm": Remove((ids.child, ids.pinned)).plan,
        "purge": Remove((ids.child, ids.pinned), purge=True).plan,
        "turn": RemoveTurns(ids.spiller, (1,)).plan,
        "offload": Offload(ids.pictured, (1,), delete_stored=True).plan,
        "mv": Move(old, new, (ids.child,)).plan,
        "repair": Fix().plan,
        "undo": Undo(None).plan,
    }.get(verb)
    return lambda store: do(store, planner) if planner else erase(store, sample.PROMPTS["source"])


@pytest.mark.parametrize("verbs", [*UNDOABLE, *(f"{verb} undo" for verb in UNDOABLE), "purge", "erase"])
def test_dsh_loads_every_state_before_and_after_recovery(world, ids, everyone, tmp_path, monkeypatch, verbs):
    monkeypatch.setattr("time.time_ns", lambda: 1_800_000_000 * 10**9)  # So that equal states are equal bytes.
    home = Home(world.home, world.home / "sessions", world.home / "storages", world.site.temp)
    *earlier, last = (action(verb, world, ids) for verb in verbs.split())
    if damaged := {ids.plain} if verbs.startswith("repair") else set():
        logs.append(world.log(ids.plain), logs.rows(world.log(ids.plain))[5:9])
    for act in earlier:
        act(Store(home))
    shutil.copytree(world.site.root, start := tmp_path / "start")
    judged = set()

    def judge():
        logs_now = {path: data for path, data in snapshot(home.sessions).items() if path.suffix == ".zstd"}
        if (state := hash(frozenset(logs_now.items()))) not in judged:
            judged.add(state)
            assert world.loadable(but=damaged) | damaged == {path.parent.name for path in logs_now} | damaged

    for fault in ("uneven-power-cut", "disk-full"):
        for step in itertools.count():
            shutil.rmtree(world.site.root)
            shutil.copytree(start, world.site.root)
            with suppress(Killed, Problem, OSError):
                last(Store(home, disk := FaultyDisk(world.site.root / "attic", fault, step)))
            if not disk.struck:
                break
            disk.cut_power()
            judge()
            recover(store := Store(home))
            judge()
            kept = store.catalog.by_id.keys() | {item.subject.id for item in store.trashed() if item.folder}
            assert store.journal.is_clear()
            assert everyone - kept <= ({ids.child, ids.grandchild, ids.pinned} if verbs == "purge" else set())
    assert len(judged) > 1
