"""An offload, putting an image back, or the undo of either, fails at each step."""

import pytest

from dshkeep.operations.trash.undo import Undo
from tests.support.attachments import attach, seen
from tests.support.faults import FAULTS
from tests.support.made import Made, do, snapshot
from tests.support.planners import offloading, putting_back
from tests.support.trial import Trial


class Pictured(Made):
    def rich(self):
        for id in ("alpha", "bystander"):
            self.session(id)
            attach(self, id, 1)
        self.registry(["alpha", "bystander"])
        return self


FORCED = offloading(1, delete_stored=True, even_if_shared=True)
OPERATIONS = {
    "offload": [FORCED],
    "offload-undo": [FORCED, Undo(None).plan],
    "image-restore": [offloading(1), putting_back(1)],
    "image-restore-undo": [offloading(1), putting_back(1), Undo(None).plan],
    "image-restore-from-trash": [FORCED, putting_back(1)],
}


class PicturedTrial(Trial):
    maker, operations = Pictured, OPERATIONS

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
@pytest.mark.parametrize("operation", OPERATIONS)
def test_no_failure_leaves_an_image_in_context_without_its_object(tmp_path, operation, fault):
    trial = PicturedTrial(tmp_path, operation)
    before = [trial.old]
    if operation == "image-restore-from-trash":
        # A rollback leaves the copy that was made of the object, since DSH may have begun to use it.
        copied = {path: data for path, data in trial.new.items() if "objects" in path}
        before.append(trial.old | copied | dict.fromkeys(("alpha", "bystander"), (("offloaded", True),)))
    for outcome in trial.each_failure("start", fault, lambda store: do(store, trial.planner)):
        trial.assert_recovers(trial.new, *([] if outcome else before))
