"""An operation that is killed at any step can be given up, recovered or run again."""

import itertools
from contextlib import suppress
from pathlib import Path

import pytest

from dshkeep.engine.recovery import recover
from dshkeep.errors import Problem
from dshkeep.operations.trash.give_up import give_up
from dshkeep.operations.trash.undo import Undo, history
from tests.support.changes import trashed
from tests.support.faults import FaultyDisk, Killed
from tests.support.made import CWD, Made, snapshot
from tests.support.planners import keep, mv, purge, restore, rm, run
from tests.support.rows import take_a_turn


@pytest.mark.parametrize("verb", ["rm", "mv", "keep"])
def test_an_operation_given_up_at_any_step_can_be_undone_whole(tmp_path, verb):
    given_up = 0
    for step in itertools.count():
        made = Made(tmp_path / str(step)).rich().with_work()
        planner = {"rm": rm("alpha", "beta"), "mv": mv(CWD, made.project), "keep": keep}[verb]
        before = snapshot(made.home.sessions, made.project, made.temp), made.members()
        with suppress(Killed):
            run(made, planner, FaultyDisk(tmp_path / "attic", "kill", step))
            break
        if made.store().journal.stages():
            give_up(made.store(), "op-1")
            given_up += 1
            assert run(made, Undo(None).plan).complete
            assert (snapshot(made.home.sessions, made.project, made.temp), made.members()) == before, step
    assert given_up > 5


def test_a_killed_move_leaves_families_whole_whatever_dsh_did_next(tmp_path):
    reports = set()
    for step in itertools.count():
        made = Made(tmp_path / str(step))
        made.session("alpha"), made.session("child", parent="alpha"), made.session("beta")
        made.registry(["alpha", "beta"])
        with suppress(Killed):
            run(made, mv(CWD, made.project), FaultyDisk(tmp_path / "attic", "kill", step))
            break
        logs = [each.log_path for each in made.store().catalog.sessions if each.id == "alpha" and each.log]
        if not logs or not made.store().journal.stages():
            continue
        take_a_turn(log := Path(logs[0]))
        longer = log.read_bytes()
        recover(store := made.store())
        report, homes = made.told[-1].code, {each.id: each.cwd for each in store.catalog.sessions}
        reports.add(report)
        moved = {id for id, cwd in homes.items() if cwd != CWD}
        told = {"recovered-back": set(), "recovered-split": {"alpha", "child"}, "recovered-forward": set(homes)}
        assert moved == told[report] and len(homes) == len(store.catalog.sessions) == 3
        if staying := {"alpha", "beta"} - moved:
            assert set(made.members()) == staying
        else:
            assert "w" not in made.read("workspace")["tables"]["workspaces"]
        assert log.read_bytes() == longer and not list(made.root.rglob("*.tmp"))
        assert [set(entry.sessions) for entry in history(store)] == ([moved] if moved else [])
    assert len(reports) == 3


def test_a_purge_killed_on_a_full_disk_restores_nothing_half_destroyed_and_can_be_run_again(tmp_path, monkeypatch):
    for step in itertools.count():
        made = Made(tmp_path / str(step))
        made.session("alpha"), made.session("alpha", version=3, cached=False)
        before = made.state()
        run(made, rm("alpha"))
        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr("dshkeep.engine.full_disk.is_full", lambda store: True)
            run(made, purge(), FaultyDisk(tmp_path / "attic", "kill", step))
            break
        try:
            run(made, restore("alpha"))
            assert made.state() == before
        except Problem:
            assert run(made, purge()).complete and not trashed(made) and not made.state()
    assert step > 5
