"""An offload, or its undo, fails at each step."""

import pytest

from dshkeep.operations.trash.undo import Undo
from tests.support.attachments import attach, seen
from tests.support.faults import FAULTS
from tests.support.made import Made, do, snapshot
from tests.support.planners import offloading
from tests.support.trial import Trial


class Pictured(Made):
    def rich(self):
        for id in ("alpha", "bystander"):
            self.session(id)
            attach(self, id, 1)
        self.registry(["alpha", "bystander"])
        return self


FORCED = offloading(1, delete_stored=True, even_if_shared=True)


class PicturedTrial(Trial):
    maker, operations = Pictured, {"offload": [FORCED], "offload-undo": [FORCED, Undo(None).plan]}

    def state(self):
        # The rows carry the time, and one that is rolled back leaves a filler, so the logs count by their meaning.
        files = snapshot(self.made.root / "attachments", self.made.home.storages)
        state = {str(path): data for path, data in files.items()}
        state |= {id: tuple(seen(self.made, id)) for id in ("alpha", "bystander")}
        return state | dict.fromkeys(item.key for item in self.made.store().trashed())

    def assert_dsh_can_start(self):
        super().assert_dsh_can_start()
        assert ("in-context", False) not in [*seen(self.made), *seen(self.made, "bystander")]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("undone", [False, True])
def test_no_failure_leaves_an_image_in_context_without_its_object(tmp_path, undone, fault):
    trial = PicturedTrial(tmp_path, "offload-undo" if undone else "offload")
    for outcome in trial.each_failure("start", fault, lambda store: do(store, trial.planner)):
        trial.assert_recovers(trial.new, trial.new if outcome else trial.old)
