"""Each write step fails in turn on a home that the real DSH wrote, and the real DSH loads whatever that leaves."""

import itertools
import shutil
from contextlib import suppress

import pytest

from dshkeep.dsh.home import Home
from dshkeep.engine.recovery import recover
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.doctor.doctor import plan_repair
from dshkeep.operations.doctor.mv import plan_rehoming
from dshkeep.operations.images.offload import Offload, plan_offload
from dshkeep.operations.sessions.rm import Removal, plan_removal
from dshkeep.operations.trash.undo import plan_undo
from dshkeep.operations.turns.rm import TurnRemoval, plan_turn_removal
from rig import logs, sample
from tests.support.faults import FaultyDisk, Killed
from tests.support.made import do, snapshot
from tests.unit.test_erasing import erase

UNDOABLE = ("rm", "turn", "offload", "mv", "repair")


def action(verb, world, ids):
    old, new = (str(world.site.workspace(name)) for name in (sample.SHOP, "new"))
    planner = {
        "rm": lambda store: plan_removal(store, Removal((ids.child, ids.pinned))),
        "purge": lambda store: plan_removal(store, Removal((ids.child, ids.pinned), purge=True)),
        "turn": lambda store: plan_turn_removal(store, TurnRemoval(ids.spiller, (1,))),
        "offload": lambda store: plan_offload(store, Offload(ids.pictured, (1,), delete_stored=True)),
        "mv": lambda store: plan_rehoming(store, old, new, [ids.child]),
        "repair": plan_repair,
        "undo": plan_undo,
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
