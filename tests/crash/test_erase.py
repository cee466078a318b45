"""An erase fails at each step."""

import shutil
from contextlib import suppress

import pytest

from dshkeep.engine.recovery import recover
from dshkeep.errors import Problem
from dshkeep.operations.erase.erase import Erasure
from tests.support.changes import erase, rm, undo
from tests.support.faults import FAULTS, FaultyDisk, Killed
from tests.support.made import Made
from tests.support.secrets import KEY


@pytest.mark.parametrize("fault", FAULTS)
def test_an_interrupted_erase_leaves_whole_files_and_asks_for_the_string_again(tmp_path, fault):
    for step in range(100):
        shutil.rmtree(tmp_path / "work", ignore_errors=True)
        made = Made(tmp_path / "work")
        for id in ("kept", "trashed"):
            made.session(id, f"about {KEY}", text=KEY)
        rm(made, "trashed")
        disk = FaultyDisk(tmp_path / "attic", fault, step)
        with suppress(Killed, Problem, OSError):
            unreached = erase(made.store(disk), KEY).unreached
            assert bool(unreached) or not Erasure(made.store(), [KEY]).plan().matches
        if not disk.struck:
            return
        disk.cut_power()
        assert not any(KEY.encode() in path.read_bytes() for path in made.root.rglob("*.tmp"))
        was_begun = any(made.home.state.glob("journal/*.json"))
        recover(made.store())
        assert [each.code for each in made.told] == ["erase-interrupted"] * was_begun
        assert erase(made.store(), KEY).unreached == []
        undo(made, "op-1")
        assert [each.title for each in made.store().catalog.sessions] == ["about [erased]"] * 2
    raise AssertionError("the erase never ran to its end")
